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

class Server {
 public:
  explicit Server(platform::Channel channel) : channel_(channel) {}

  // Some drivers want to start on the main thread, so the control lane has this one.
  void run(const std::function<void()>& abandoned) {
    say({.body = platform::vital_signs()});
    Lane& control = lanes_[control_lane];
    std::thread heart([&] { beat(); });
    std::thread reader([&] {
      read_requests();
      if (!has_quit_) abandoned();
      close(control);
    });
    work(control_lane, control);
    reader.join();
    heart.join();
    end_lanes();
  }

 private:
  struct Lane {
    std::deque<Request> requests;
    std::condition_variable changed;
    bool closed = false;
    std::thread thread;
  };

  void say(const Reply& reply) {
    const Bytes message = encode(reply);
    const std::scoped_lock lock(output_mutex_);
    // If the host has gone, the reader sees it too.
    platform::write_all(channel_.output, writer_.wrap(message));
  }

  void beat() {
    std::unique_lock lock(mutex_);
    const Lane& control = lanes_[control_lane];
    while (!control_closed_.wait_for(lock, std::chrono::milliseconds(250), [&] { return control.closed; })) {
      lock.unlock();
      say({.body = platform::vital_signs()});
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
    if (quitting_ || (is_quit && request.lane != control_lane)) throw Malformed("a request is out of place");
    quitting_ = is_quit;
    const uint32_t number = request.lane;
    const auto [found, is_new] = lanes_.try_emplace(number);
    Lane& lane = found->second;
    if (is_new) lane.thread = std::thread([this, number, &lane] { work(number, lane); });
    lane.requests.push_back(std::move(request));
    lane.changed.notify_one();
  }

  std::optional<Request> next_of(Lane& lane) {
    std::unique_lock lock(mutex_);
    lane.changed.wait(lock, [&] { return lane.closed || !lane.requests.empty(); });
    if (lane.closed) return std::nullopt;
    Request request = std::move(lane.requests.front());
    lane.requests.pop_front();
    return request;
  }

  void work(uint32_t number, Lane& lane) {
    LaneWork work(driver_, [&](Stage stage) { say({number, Entering{stage}}); });
    bool is_broken = false;
    while (const std::optional<Request> request = next_of(lane)) {
      if (is_broken) continue;
      const bool is_quit = std::holds_alternative<Quit>(request->body);
      if (is_quit) {
        say({number, Entering{Stage::shutting_down}});
        end_lanes();
      }
      Answer answer = answer_to(*request, work);
      is_broken = answer.problem > Problem::refused;
      if (is_quit) {
        has_quit_ = true;
        say({.body = platform::vital_signs()});
      }
      say({number, std::move(answer)});
    }
  }

  Answer answer_to(const Request& request, LaneWork& work) {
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
      say({.body = Fatal{cause.what()}});
    }
    answer.remarks = take_remarks();
    return answer;
  }

  void close(Lane& lane) {
    const std::scoped_lock lock(mutex_);
    lane.closed = true;
    lane.changed.notify_one();
    control_closed_.notify_one();
  }

  // No lane is added any more.
  void end_lanes() {
    for (auto& [number, lane] : lanes_) {
      if (lane.thread.joinable()) close(lane);
    }
    for (auto& [number, lane] : lanes_) {
      if (lane.thread.joinable()) lane.thread.join();
    }
  }

  platform::Channel channel_;
  std::mutex output_mutex_;
  StreamWriter writer_;
  Driver driver_;
  std::mutex mutex_;
  std::map<uint32_t, Lane> lanes_;
  std::condition_variable control_closed_;
  bool quitting_ = false;
  std::atomic<bool> has_quit_ = false;
};

}  // namespace

void serve(platform::Channel channel, const std::function<void()>& abandoned) { Server(channel).run(abandoned); }

}  // namespace coopcheck
