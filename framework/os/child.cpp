#include "framework/os/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

#include "framework/model/errors.hpp"
#include "framework/model/run.hpp"
#include "framework/os/clock.hpp"
#include "framework/os/os.hpp"

namespace coopcheck::os {
namespace {

constexpr int moment_milliseconds = 50;

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](const std::string& x) { return const_cast<char*>(x.c_str()); });
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& added) {
  std::vector<std::string> all;
  for (char** each = environ; *each != nullptr; ++each) all.emplace_back(*each);
  for (const std::string& variable : added) {
    std::erase_if(all, [&](const std::string& x) { return x.starts_with(variable.substr(0, variable.find('=') + 1)); });
    all.push_back(variable);
  }
  return all;
}

void close_end(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

void read_ready(const pollfd& polled, int& descriptor, std::string& text) {
  if (polled.revents == 0) return;
  std::array<char, 65536> chunk;
  const ssize_t size = ::read(descriptor, chunk.data(), chunk.size());
  if (size > 0) text.append(chunk.data(), static_cast<size_t>(size));
  if (size == 0) close_end(descriptor);
}

}  // namespace

Child::Pipe Child::make_pipe() {
  Pipe ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw UsageError(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  return ends;
}

// The far end of the input stays open here too, so that writing to a child that has died raises no SIGPIPE.
Child::Child(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, input_[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, output_[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, errors_[1], STDERR_FILENO);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&process_, command.front().c_str(), &streams, &attributes, pointers_to(command).data(),
                                 pointers_to(environment_with(environment)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  close_end(output_[1]);
  close_end(errors_[1]);
  if (error != 0) throw UsageError(fmt::format("cannot start {}: {}", command.front(), std::strerror(error)));
  fcntl(input_[1], F_SETFL, O_NONBLOCK);
}

Child::Child(const std::function<void(int, int)>& work) {
  fcntl(input_[1], F_SETFL, O_NONBLOCK);
  thread_ = std::async(std::launch::async, [this, work] {
    work(input_[0], output_[1]);
    close_end(output_[1]);
  });
}

Child::~Child() {
  kill();
  close_input();
  if (thread_.valid()) thread_.wait();
  for (Pipe* pipe : {&input_, &output_, &errors_}) std::ranges::for_each(*pipe, close_end);
}

size_t Child::write(std::span<const std::byte> bytes) {
  const ssize_t size = ::write(input_[1], bytes.data(), bytes.size());
  pollfd room{input_[1], POLLOUT, 0};
  if (size < 0) poll(&room, 1, moment_milliseconds);
  return static_cast<size_t>(std::max<ssize_t>(size, 0));
}

void Child::close_input() { close_end(input_[1]); }

void Child::read(std::string& output, std::string& errors) {
  std::array ready{pollfd{output_[0], POLLIN, 0}, pollfd{errors_[0], POLLIN, 0}};
  // Once its output has closed, it is about to end.
  poll(ready.data(), ready.size(), status_ ? 0 : (output_[0] < 0 ? 1 : moment_milliseconds));
  read_ready(ready[0], output_[0], output);
  // Whatever it printed before this output belongs with it.
  if (ready[1].revents == 0) poll(&ready[1], 1, 0);
  read_ready(ready[1], errors_[0], errors);
}

std::optional<int> Child::status() {
  if (thread_.valid() && thread_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) status_ = 0;
  if (status_ || thread_.valid()) return status_;
  siginfo_t ended{};
  // Until it is reaped, no other group can get its number.
  if (waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0) return std::nullopt;
  kill();
  waitpid(process_, nullptr, 0);
  return status_ = ended.si_status + (ended.si_code == CLD_EXITED ? 0 : exit_code::signal_base);
}

void Child::kill() const {
  if (process_ != 0 && !status_) ::kill(-process_, SIGKILL);
}

int run_in_foreground(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&ignored_here, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t process = 0;
  const int error = posix_spawnp(&process, command.front().c_str(), nullptr, &attributes, pointers_to(command).data(),
                                 pointers_to(environment_with(environment)).data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw UsageError(fmt::format("cannot start {}: {}", command.front(), std::strerror(error)));
  int status = 0;
  for (bool was_told = false; waitpid(process, &status, WNOHANG) == 0; poll(nullptr, 0, moment_milliseconds)) {
    // The terminal sends it SIGINT by itself.
    if (interruption() != 0 && interruption() != SIGINT && !std::exchange(was_told, true))
      ::kill(process, interruption());
  }
  return WIFSIGNALED(status) ? exit_code::signal_base + WTERMSIG(status) : WEXITSTATUS(status);
}

Finished run_to_end(const std::vector<std::string>& command, double timeout_seconds, std::string_view input) {
  Child child(command, {});
  Finished finished;
  const Clock::time_point start = Clock::now();
  for (bool was_over = false; !was_over;) {
    was_over = child.status().has_value();
    for (size_t taken = 1; taken > 0 && !input.empty(); input.remove_prefix(taken))
      taken = child.write(std::as_bytes(std::span(input)));
    if (input.empty()) child.close_input();
    child.read(finished.output, finished.errors);
    if (seconds_since(start) > timeout_seconds || interruption() != 0) child.kill();
  }
  finished.status = child.status().value_or(0);
  return finished;
}

}  // namespace coopcheck::os
