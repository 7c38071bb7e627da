#include "framework/os/os.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

#include "framework/model/run.hpp"

namespace coopcheck::os {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

std::atomic<int> caught_signal = 0;
thread_local const char* current_work = "no case";

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
}

void handle(int number, void (*handler)(int), int flags = 0) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = flags;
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

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "coopcheck-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void report_crashes() {
  const auto report = [](int /*number*/) {
    for (const char* text : {"coopcheck: crashed in coopcheck's own code, with ", current_work, " in flight\n"}) {
      if (write(STDERR_FILENO, text, std::strlen(text)) < 0) break;
    }
    _exit(exit_code::broken);
  };
  for (const int number : crash_signals) handle(number, report);
}

void stop_reporting_crashes() {
  for (const int number : crash_signals) handle(number, SIG_DFL);
}

WorkingOn::WorkingOn(const std::string& name) : before_(std::exchange(current_work, name.c_str())) {}
WorkingOn::~WorkingOn() { current_work = before_; }

void catch_interruptions() {
  const auto note = [](int caught) { caught_signal = caught; };
  // A second Ctrl-C ends a run that is stuck on a thread of its own.
  handle(SIGINT, note, static_cast<int>(SA_RESETHAND));
  handle(SIGTERM, note);
  // Under nohup, it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) handle(SIGHUP, note);
  for (const int number : {SIGPIPE, SIGXFSZ}) handle(number, SIG_IGN);
}

int interruption() { return caught_signal; }

std::string describe_exit(int status) {
  const int number = status - exit_code::signal_base;
  if (number <= 0 || number >= NSIG) return fmt::format("exited with code {}", status);
  return fmt::format("died of signal {} ({})", number, strsignal(number));
}

bool is_crash(int status) { return std::ranges::count(crash_signals, status - exit_code::signal_base) > 0; }

}  // namespace coopcheck::os
