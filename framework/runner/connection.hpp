#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <thread>

#include "framework/model/errors.hpp"
#include "framework/model/result.hpp"
#include "framework/os/clock.hpp"
#include "framework/protocol/messages.hpp"
#include "framework/protocol/stream.hpp"
#include "framework/runner/launch.hpp"
#include "framework/runner/pace.hpp"

namespace coopcheck {

// Why an agent answers no more. Receiving throws it.
struct AgentEnded {
  Verdict verdict;                       // For a case that causes this by itself. A pass if nothing went wrong.
  std::optional<protocol::Stage> stage;  // Where the driver was.
  std::vector<protocol::Remark> remarks;
  std::string log;  // The end of what it printed.
};

// Gets all that an agent prints, on any thread.
using OnPrint = std::function<void(std::string_view)>;

// One agent, seen from the host, with a thread that hears it and keeps its clocks. Each thread of the agent may have
// one user at a time. A failure of the link is nobody's verdict, so it throws UsageError.
class Connection {
 public:
  // `wants_to_stop` is asked on that thread, and ends the agent.
  Connection(const RunOptions& options, std::function<bool()> wants_to_stop, OnPrint on_print = {});
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  void send(const protocol::Request& request);
  // The answer to the thread's oldest request. One that leaves the driver unfit for more ends the agent.
  protocol::Answer receive(uint32_t thread);
  // Kills the agent, unless it has ended, and throws.
  [[noreturn]] void end(AgentEnded why);
  // Shuts the driver down in good order. The verdict is a pass if that worked.
  Verdict quit();

  [[nodiscard]] bool has_ended();
  [[nodiscard]] protocol::Alive vital_signs();

  // How much it has printed so far, and the last 64 KiB of what it has printed since it had that much.
  [[nodiscard]] size_t printed_bytes();
  [[nodiscard]] std::string printed_since(size_t bytes);

 private:
  struct Thread {
    size_t unanswered = 0;
    std::optional<protocol::Stage> stage;
    std::deque<protocol::Answer> answers;
    std::condition_variable changed;
  };

  void watch();
  bool hear();
  void take(protocol::Reply reply);
  void check_clocks();
  void judge_exit(int status);
  void fail(FailureKind kind, const std::string& fate, std::optional<protocol::Stage> stage);
  void break_link(const std::string& cause);
  void settle(AgentEnded why);
  [[noreturn]] void throw_ending() const;

  std::function<bool()> wants_to_stop_;
  OnPrint on_print_;
  double timeout_seconds_;
  bool is_launched_;
  std::unique_ptr<StartTurn> starting_;
  std::unique_ptr<os::Child> child_;
  std::mutex input_mutex_;
  protocol::StreamWriter writer_;
  protocol::StreamReader reader_;

  std::mutex mutex_;  // For all that follows.
  std::map<uint32_t, Thread> threads_;
  protocol::Alive vital_signs_;
  std::string errors_;  // The end of its standard error.
  size_t printed_bytes_ = 0;
  Clock::time_point last_heard_ = Clock::now();
  Clock::time_point last_traffic_ = last_heard_;  // In either direction, but for signs of life.
  bool has_quit_ = false;
  std::optional<AgentEnded> ending_;
  std::string link_failure_;
  std::thread watcher_;
};

// Throws UsageError if the answer is of another kind.
template <class Content>
Content content_of(protocol::Answer& answer) {
  if (auto* const content = std::get_if<Content>(&answer.content)) return std::move(*content);
  throw UsageError("the agent's answer does not fit the request: " + answer.message);
}

}  // namespace coopcheck
