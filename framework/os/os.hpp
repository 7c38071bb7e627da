#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// Every call that depends on the operating system, but for starting processes. os.cpp is the Linux version.
namespace coopcheck::os {

std::filesystem::path own_executable();
uint32_t usable_cores();
bool stderr_is_terminal();
double thread_cpu_seconds();
double process_cpu_seconds();
// The most resident memory of any child that has ended.
uint64_t peak_child_bytes();
// Gives the free parts of the heap back to the system.
void release_free_memory();

// Shell-style: *, ? and [set]. A * also matches slashes.
bool glob_matches(const std::string& pattern, const std::string& text);

std::optional<std::string> environment(const std::string& name);
// nullopt unsets it.
void set_environment(const std::string& name, const std::optional<std::string>& value);

// Claims a folder until this process ends. False if another process has claimed it.
bool claim_folder(const std::filesystem::path& folder);

// While one lives, whatever this process prints goes to standard error.
class DivertedOutput {
 public:
  DivertedOutput();
  DivertedOutput(const DivertedOutput&) = delete;
  DivertedOutput& operator=(const DivertedOutput&) = delete;
  ~DivertedOutput();

 private:
  int standard_output_;
};

// In the parent: SIGINT, SIGTERM and SIGHUP are noted instead of fatal. Writing to a worker that has died, or past
// the limit of a file's size, is only an error.
void catch_interruptions();
// The signal that was caught, or 0.
int interruption();

// In a worker: it dies with its parent, leaves Ctrl-C to it, and sends whatever a driver prints to standard error,
// so that only write_to_parent reaches the parent's end of standard output.
void become_worker();
// Unbuffered, so that nothing is lost in a crash.
void write_to_parent(std::string_view text);

// For a process's exit status, where 128 + n stands for signal n.
std::string describe_exit(int status);
// False if something outside the process must have ended it.
bool ended_by_itself(int status);

}  // namespace coopcheck::os
