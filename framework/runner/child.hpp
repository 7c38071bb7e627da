#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

struct reproc_t;

namespace coopcheck {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// A child speaks to its parent in lines of the form "kind text".
struct Message {
  std::string kind;
  std::string text;
};

// The child's side. Any thread may call it.
void tell_parent(std::string_view kind, std::string_view text);

// Another run of this program, seen from the parent. Nothing here blocks on the child, which may be stuck in a driver.
class Child {
 public:
  explicit Child(const std::vector<std::string>& arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Moves what it can through the children's pipes, waiting a moment if nothing is ready.
  static void wait_for_any(const std::vector<Child*>& children);

  void send_line(std::string_view line);
  // Once all that was sent has been written.
  void close_input();
  std::vector<Message> take_messages();
  // True once it has exited and all of its output has been read.
  [[nodiscard]] bool ended() const { return ended_; }
  // Kills it unless it has ended, and returns its exit status.
  int stop();
  // The end of its standard error as further lines of a message, or nothing.
  [[nodiscard]] std::string stderr_note() const;

 private:
  void write_pending();
  void read_available();

  reproc_t* process_;
  std::string unsent_;
  std::string received_;
  std::string stderr_tail_;
  bool closing_input_ = false;
  bool ended_ = false;
};

}  // namespace coopcheck
