#include "framework/runner/child.hpp"

#include <fmt/format.h>
#include <reproc/reproc.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

constexpr int moment_milliseconds = 100;
constexpr size_t kept_stderr_bytes = 4096;

void drain(reproc_t* process, REPROC_STREAM stream, std::string& text) {
  std::array<uint8_t, 16384> chunk;
  // Bounded, so that a driver that prints without end cannot keep the parent from its clocks.
  for (int round = 0; round < 64; ++round) {
    const int size = reproc_read(process, stream, chunk.data(), chunk.size());
    if (size <= 0) return;
    text.append(reinterpret_cast<const char*>(chunk.data()), static_cast<size_t>(size));
  }
}

}  // namespace

void tell_parent(std::string_view kind, std::string_view text) {
  static std::mutex mutex;
  std::string line = fmt::format("{} {}\n", kind, text);
  std::replace(line.begin(), line.end() - 1, '\n', ' ');
  const std::scoped_lock lock(mutex);
  os::write_to_parent(line);
}

Child::Child(const std::vector<std::string>& arguments) : process_(reproc_new()) {
  static const std::string program = os::own_executable().string();
  std::vector<const char*> argv{program.c_str()};
  for (const std::string& argument : arguments) argv.push_back(argument.c_str());
  argv.push_back(nullptr);
  reproc_options options{};
  options.redirect.err.type = REPROC_REDIRECT_PIPE;
  options.nonblocking = true;
  if (const int result = reproc_start(process_, argv.data(), options); result < 0) {
    reproc_destroy(process_);
    throw UsageError(fmt::format("cannot start {}: {}", program, reproc_strerror(result)));
  }
}

Child::~Child() {
  stop();
  reproc_destroy(process_);
}

void Child::wait_for_any(const std::vector<Child*>& children) {
  std::vector<reproc_event_source> sources;
  for (const Child* child : children) {
    const int writing = child->unsent_.empty() ? 0 : REPROC_EVENT_IN;
    sources.push_back({child->process_, REPROC_EVENT_OUT | REPROC_EVENT_ERR | REPROC_EVENT_EXIT | writing, 0});
  }
  reproc_poll(sources.data(), sources.size(), moment_milliseconds);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].events == 0) continue;
    Child& child = *children[i];
    child.write_pending();
    child.read_available();
    child.ended_ = child.ended_ || (sources[i].events & REPROC_EVENT_EXIT) != 0;
  }
}

void Child::send_line(std::string_view line) {
  unsent_.append(line).push_back('\n');
  write_pending();
}

void Child::close_input() {
  closing_input_ = true;
  write_pending();
}

void Child::write_pending() {
  if (!unsent_.empty()) {
    const int written = reproc_write(process_, reinterpret_cast<const uint8_t*>(unsent_.data()), unsent_.size());
    if (written > 0) unsent_.erase(0, static_cast<size_t>(written));
    if (written == REPROC_EPIPE) unsent_.clear();
  }
  if (unsent_.empty() && closing_input_) reproc_close(process_, REPROC_STREAM_IN);
}

void Child::read_available() {
  drain(process_, REPROC_STREAM_OUT, received_);
  drain(process_, REPROC_STREAM_ERR, stderr_tail_);
  if (stderr_tail_.size() > kept_stderr_bytes) stderr_tail_.erase(0, stderr_tail_.size() - kept_stderr_bytes);
}

std::vector<Message> Child::take_messages() {
  std::vector<Message> messages;
  size_t start = 0;
  for (size_t end = received_.find('\n'); end != std::string::npos; end = received_.find('\n', start)) {
    const std::string_view line = std::string_view(received_).substr(start, end - start);
    const size_t space = line.find(' ');
    messages.push_back({std::string(line.substr(0, space)), std::string(line.substr(space + 1))});
    start = end + 1;
  }
  received_.erase(0, start);
  return messages;
}

int Child::stop() {
  // A process that is stuck in the kernel does not die at once, and the run must go on without it.
  constexpr int patience_milliseconds = 5000;
  if (!ended_) reproc_kill(process_);
  ended_ = true;
  const int status = reproc_wait(process_, patience_milliseconds);
  read_available();
  return status < 0 ? REPROC_SIGKILL : status;
}

std::string Child::stderr_note() const {
  const size_t end = stderr_tail_.find_last_not_of(" \n");
  return end == std::string::npos ? "" : "\nits standard error ended with:\n" + stderr_tail_.substr(0, end + 1);
}

}  // namespace coopcheck
