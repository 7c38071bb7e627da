#include "framework/os/os.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <malloc.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "framework/model/run.hpp"

namespace coopcheck::os {
namespace {

volatile std::sig_atomic_t caught_signal = 0;
int parent_channel = STDOUT_FILENO;

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
}

void handle(int number, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  sigaction(number, &action, nullptr);
}

}  // namespace

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

uint32_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<uint32_t>(CPU_COUNT(&cores)) : 1;
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb"; }

double thread_cpu_seconds() { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }
double process_cpu_seconds() { return seconds_on(CLOCK_PROCESS_CPUTIME_ID); }

uint64_t peak_child_bytes() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return 1024 * static_cast<uint64_t>(usage.ru_maxrss);
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

bool glob_matches(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::optional<std::string> environment(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

void set_environment(const std::string& name, const std::optional<std::string>& value) {
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
}

bool claim_folder(const std::filesystem::path& folder) {
  // The lock lasts as long as the descriptor. Where there are no locks, the run goes on without.
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

DivertedOutput::DivertedOutput() : standard_output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
  std::fflush(stdout);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

DivertedOutput::~DivertedOutput() {
  std::fflush(stdout);
  dup2(standard_output_, STDOUT_FILENO);
  close(standard_output_);
}

void catch_interruptions() {
  const auto note = [](int caught) { caught_signal = caught; };
  for (const int number : {SIGINT, SIGTERM}) handle(number, note);
  // Under nohup, it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) handle(SIGHUP, note);
  for (const int number : {SIGPIPE, SIGXFSZ}) handle(number, SIG_IGN);
}

int interruption() { return caught_signal; }

void become_worker() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  handle(SIGINT, SIG_IGN);
  parent_channel = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

void write_to_parent(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(parent_channel, text.data(), text.size());
    if (written < 0 && errno != EINTR) std::_Exit(exit_code::broken);
    if (written > 0) text.remove_prefix(static_cast<size_t>(written));
  }
}

std::string describe_exit(int status) {
  if (status <= exit_code::signal_base) return fmt::format("exited with code {}", status);
  const int number = status - exit_code::signal_base;
  return fmt::format("died of signal {} ({})", number, strsignal(number));
}

bool ended_by_itself(int status) {
  const int number = status - exit_code::signal_base;
  return number != SIGKILL && number != SIGTERM && number != SIGHUP;
}

}  // namespace coopcheck::os
