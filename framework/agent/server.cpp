#include "framework/agent/server.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

#include "framework/agent/driver.hpp"
#include "framework/protocol/stream.hpp"

namespace coopcheck {
namespace {

using namespace protocol;
using std::chrono::steady_clock;

class Server {
 public:
  explicit Server(platform::Channel channel) : channel_(channel) {}

  // Some drivers want to start on the main thread, so that is the control thread.
  void run(const std::function<void()>& abandoned) {
    say({.body = platform::vital_signs()});
    Thread& control = threads_[control_thread];
    std::thread heart([&] { beat(); });
    std::thread reader([&] {
      read_requests();
      if (!has_quit_) abandoned();
      close(control);
    });
    work(control_thread, control);
    reader.join();
    heart.join();
    end_threads();
  }

 private:
  struct Thread {
    std::deque<Request> requests;
    std::condition_variable changed;
    bool closed = false;
    std::thread handle;
    std::optional<Stage> stage;  // While it is in the driver, which it has been since `entered`.
    steady_clock::time_point entered;
  };

  void say(const Reply& reply) {
    const Bytes message = encode(reply);
    const std::scoped_lock lock(output_mutex_);
    // If the host has gone, the reader sees it too.
    platform::write_all(channel_.output, writer_.wrap(message));
  }

  void beat() {
    std::unique_lock lock(mutex_);
    const Thread& control = threads_[control_thread];
    while (!control_closed_.wait_for(lock, std::chrono::milliseconds(250), [&] { return control.closed; })) {
      std::vector<Reply> busy;
      for (const auto& [number, thread] : threads_) {
        const std::chrono::duration<double> time = steady_clock::now() - thread.entered;
        if (thread.stage) busy.push_back({number, Busy{*thread.stage, time.count()}});
      }
      lock.unlock();
      say({.body = platform::vital_signs()});
      for (const Reply& reply : busy) say(reply);
      lock.lock();
    }
  }

  void read_requests() {
    StreamReader reader;
    Bytes chunk(size_t{1} << 16U);
    try {
      while (const size_t size = platform::read_some(channel_.input, chunk)) {
        reader.feed(std::span(chunk).first(size));
        while (const auto message = reader.next()) enqueue(decode_request(*message));
      }
      if (!has_quit_)
        say({.body = Fatal{reader.inside_message() ? "its input ended inside a message" : "its input ended"}});
    } catch (const Malformed& malformed) {
      say({.body = Fatal{std::string("its input is damaged: ") + malformed.what()}});
    }
  }

  void enqueue(Request request) {
    const bool is_quit = std::holds_alternative<Quit>(request.body);
    const std::scoped_lock lock(mutex_);
    if (quitting_ || (is_quit && request.thread != control_thread)) throw Malformed("a request is out of place");
    quitting_ = is_quit;
    const uint32_t number = request.thread;
    const auto [found, is_new] = threads_.try_emplace(number);
    Thread& thread = found->second;
    if (is_new)
      thread.handle = std::thread(platform::run_with_large_stack, [this, number, &thread] { work(number, thread); });
    thread.requests.push_back(std::move(request));
    thread.changed.notify_one();
  }

  std::optional<Request> next_of(Thread& thread) {
    std::unique_lock lock(mutex_);
    thread.changed.wait(lock, [&] { return thread.closed || !thread.requests.empty(); });
    if (thread.closed) return std::nullopt;
    Request request = std::move(thread.requests.front());
    thread.requests.pop_front();
    return request;
  }

  void work(uint32_t number, Thread& thread) {
    // The clock stands while the thread waits for the link.
    const auto set_stage = [&](std::optional<Stage> stage) {
      const std::scoped_lock lock(mutex_);
      thread.stage = stage;
      thread.entered = steady_clock::now();
    };
    const auto enter = [&](Stage stage) {
      set_stage(std::nullopt);
      say({number, Entering{stage}});
      set_stage(stage);
    };
    ThreadWork work(driver_, enter);
    bool is_broken = false;
    while (const std::optional<Request> request = next_of(thread)) {
      if (is_broken) continue;
      const bool is_quit = std::holds_alternative<Quit>(request->body);
      if (is_quit) {
        enter(Stage::shutting_down);
        end_threads();
      }
      Answer answer = answer_to(*request, work);
      set_stage(std::nullopt);
      is_broken = answer.problem > Problem::refused;
      if (is_quit) {
        has_quit_ = true;
        say({.body = platform::vital_signs()});
      }
      say({number, std::move(answer)});
    }
  }

  Answer answer_to(const Request& request, ThreadWork& work) {
    Answer answer;
    try {
      answer.content = std::visit(work, request.body);
    } catch (const RequestFailed& failed) {
      answer = {failed.problem, failed.what()};
    } catch (const Malformed& malformed) {
      answer = {Problem::invalid, malformed.what()};
    } catch (const std::bad_alloc&) {
      answer = {Problem::out_of_memory, "the agent ran out of memory"};
    } catch (const CannotServe& cause) {
      answer = {Problem::cannot_serve, cause.what()};
    }
    answer.remarks = take_remarks();
    return answer;
  }

  void close(Thread& thread) {
    const std::scoped_lock lock(mutex_);
    thread.closed = true;
    thread.changed.notify_one();
    control_closed_.notify_one();
  }

  // No thread is added any more.
  void end_threads() {
    for (auto& [number, thread] : threads_) {
      if (thread.handle.joinable()) close(thread);
    }
    for (auto& [number, thread] : threads_) {
      if (thread.handle.joinable()) thread.handle.join();
    }
  }

  platform::Channel channel_;
  std::mutex output_mutex_;
  StreamWriter writer_;
  Driver driver_;
  std::mutex mutex_;
  std::map<uint32_t, Thread> threads_;
  std::condition_variable control_closed_;
  bool quitting_ = false;
  std::atomic<bool> has_quit_ = false;
};

}  // namespace

void serve(platform::Channel channel, const std::function<void()>& abandoned) { Server(channel).run(abandoned); }

}  // namespace coopcheck
