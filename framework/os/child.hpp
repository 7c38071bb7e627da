#pragma once

#include <array>
#include <functional>
#include <future>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace coopcheck::os {

// Something at the far end of three pipes. No call waits for it for more than a moment, since it may be stuck in a
// driver. reproc cannot serve here: it takes a process for alive while any helper that it has started is.
class Child {
 public:
  // A process, in a group of its own. `environment` adds NAME=VALUE. Throws UsageError.
  Child(const std::vector<std::string>& command, const std::vector<std::string>& environment);
  // A thread, which gets its input and output, and can only be asked to end by closing the input.
  explicit Child(const std::function<void(int input, int output)>& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // How many of the bytes it took.
  size_t write(std::span<const std::byte> bytes);
  void close_input();
  // Appends what it has printed.
  void read(std::string& output, std::string& errors);
  // Once it has ended, where 128 + n stands for signal n. Whatever else is in its group is then killed.
  std::optional<int> status();
  void kill() const;

 private:
  using Pipe = std::array<int, 2>;
  static Pipe make_pipe();

  Pipe input_ = make_pipe();
  Pipe output_ = make_pipe();
  Pipe errors_ = make_pipe();
  int process_ = 0;
  std::future<void> thread_;
  std::optional<int> status_;
};

struct Finished {
  int status = 0;
  std::string output;
  std::string errors;
};

// Runs a program on our own terminal and streams, and returns its status. `environment` adds NAME=VALUE.
int run_in_foreground(const std::vector<std::string>& command, const std::vector<std::string>& environment);

// Runs a program to its end. It is killed after the timeout, or if a signal is caught.
Finished run_to_end(const std::vector<std::string>& command, double timeout_seconds, std::string_view input = "");

}  // namespace coopcheck::os
