#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "framework/protocol/messages.hpp"

// All that the agent asks of Linux, Android or Windows.
namespace coopcheck::platform {

struct Channel {
  int input = 0;
  int output = 1;
};

// Takes standard input and output for the protocol alone: whatever a driver prints goes to standard error.
Channel take_standard_streams();
// 0 at the end of the input.
size_t read_some(int input, std::span<uint8_t> bytes);
bool write_all(int output, std::span<const uint8_t> bytes);

// From now on, a crash prints protocol::last_words and a backtrace. On Windows it prints only the first, and the
// program goes on in a second process.
void announce_crashes();
// Ends the process even if a driver's exit handlers never return.
void limit_exit();
// Runs no exit handler.
[[noreturn]] void exit_now(int code);

std::optional<std::string> variable(const std::string& name);
void set_variable(const std::string& name, const std::optional<std::string>& value);

// A function of the Vulkan loader in ../lib/coopcheck from this program, or null if there is none.
void* bundled_loader(const char* function);

// The files of the Vulkan drivers in this process.
std::vector<std::string> loaded_drivers();
// By a path, or by a bare name.
bool is_loaded(const std::filesystem::path& library);

#ifdef _WIN32
inline constexpr char list_separator = ';';
// Windows stops with a blue screen at the next reset: its TdrLimitCount and TdrLimitTime.
inline constexpr protocol::ResetLimit reset_limit{5, 60};
#else
inline constexpr char list_separator = ':';
inline constexpr protocol::ResetLimit reset_limit;
#endif

// For a new thread. Drivers' compilers expect the 8 MiB of stack that Linux gives one, and Android gives under 1.
void run_with_large_stack(std::function<void()> work);

protocol::Alive vital_signs();
void release_free_memory();

}  // namespace coopcheck::platform
