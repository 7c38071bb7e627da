#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// Every call that depends on the operating system, but for those of child.hpp.
namespace coopcheck::os {

std::filesystem::path own_executable();
uint32_t usable_cores();
bool stderr_is_terminal();
double thread_cpu_seconds();
double process_cpu_seconds();

// Shell-style: *, ? and [set]. A * also matches slashes.
bool glob_matches(const std::string& pattern, const std::string& text);

std::optional<std::string> environment(const std::string& name);
// nullopt unsets it.
void set_environment(const std::string& name, const std::optional<std::string>& value);

// A new folder that only this user can read. It goes, with all that is in it, when this does.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// A crash of this process exits with exit_code::broken, and names what the thread was working on.
void report_crashes();
// With a driver in this process, a crash is no longer known to be coopcheck's.
void stop_reporting_crashes();
class WorkingOn {
 public:
  explicit WorkingOn(const std::string& name);
  WorkingOn(const WorkingOn&) = delete;
  WorkingOn& operator=(const WorkingOn&) = delete;
  ~WorkingOn();

 private:
  const char* before_;
};

// SIGINT, SIGTERM and SIGHUP are noted instead of fatal. Writing to a closed pipe, or past the limit of a
// file's size, is only an error.
void catch_interruptions();
// The signal that was caught, or 0.
int interruption();

// For a process's exit status, where 128 + n stands for signal n.
std::string describe_exit(int status);
// Whether that is a signal that a process brings on itself.
bool is_crash(int status);

}  // namespace coopcheck::os
