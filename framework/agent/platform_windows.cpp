#ifdef _WIN32

// clang-format off
#include <windows.h>
#include <psapi.h>
// clang-format on
#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <thread>

#include "framework/agent/platform.hpp"

namespace coopcheck::platform {
namespace {

constexpr size_t largest_transfer = size_t{1} << 20U;

LONG WINAPI on_exception(EXCEPTION_POINTERS* exception) {
  exit_now(static_cast<int>(exception->ExceptionRecord->ExceptionCode));
}

// Runs this program once more, on the same streams, and gives its exit code.
DWORD run_again() {
  std::wstring program(32768, L'\0');
  GetModuleFileNameW(nullptr, program.data(), static_cast<DWORD>(program.size()));
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  start.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child{};
  if (CreateProcessW(program.c_str(), nullptr, nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &child) == 0) {
    std::fprintf(stderr, "coopcheck-agent cannot start its second process: error %lu\n", GetLastError());
    exit_now(2);
  }
  DWORD code = 0;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  return code;
}

int private_copy(int descriptor) {
  const int copy = _dup(descriptor);
  _setmode(copy, _O_BINARY);
  SetHandleInformation(reinterpret_cast<HANDLE>(_get_osfhandle(copy)), HANDLE_FLAG_INHERIT, 0);
  return copy;
}

}  // namespace

Channel take_standard_streams() {
  const Channel channel{private_copy(0), private_copy(1)};
  _dup2(_open("NUL", _O_RDONLY), 0);
  _dup2(2, 1);
  // A driver with a C library of its own asks for this one.
  SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
  return channel;
}

size_t read_some(int input, std::span<uint8_t> bytes) {
  const int size = _read(input, bytes.data(), static_cast<unsigned>(std::min(bytes.size(), largest_transfer)));
  return static_cast<size_t>(std::max(size, 0));
}

bool write_all(int output, std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const int size = _write(output, bytes.data(), static_cast<unsigned>(std::min(bytes.size(), largest_transfer)));
    if (size <= 0) return false;
    bytes = bytes.subspan(static_cast<size_t>(size));
  }
  return true;
}

// No handler sees a fast fail, or an abort in the driver's own C library. So one process watches, and another serves.
void announce_crashes() {
  // A dialog would turn a crash into a hang.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  SetUnhandledExceptionFilter(on_exception);
  const std::string mark = "COOPCHECK_AGENT_IS_WATCHED";
  if (variable(mark)) return;
  set_variable(mark, "1");
  const DWORD code = run_again();
  std::fprintf(stderr, code < 128 ? "%sstatus %lu\n" : "%sexception 0x%lx\n", protocol::last_words.data(), code);
  exit_now(static_cast<int>(code));
}

// Exiting stops all other threads at once, so none could keep the time.
void limit_exit() { exit_now(0); }

void exit_now(int code) {
  std::fflush(stderr);
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(code));
  std::_Exit(code);
}

std::optional<std::string> variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

void set_variable(const std::string& name, const std::optional<std::string>& value) {
  _putenv_s(name.c_str(), value.value_or("").c_str());
}

void* bundled_loader(const char* /*function*/) { return nullptr; }

std::vector<std::string> loaded_drivers() {
  std::vector<HMODULE> modules(1024);
  DWORD bytes = 0;
  K32EnumProcessModules(GetCurrentProcess(), modules.data(), static_cast<DWORD>(modules.size() * sizeof(HMODULE)),
                        &bytes);
  modules.resize(std::min(modules.size(), bytes / sizeof(HMODULE)));
  std::vector<std::string> libraries;
  for (const HMODULE module : modules) {
    if (GetProcAddress(module, "vk_icdGetInstanceProcAddr") == nullptr) continue;
    std::wstring path(32768, L'\0');
    path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
    const std::u8string text = std::filesystem::path(path).u8string();
    libraries.emplace_back(text.begin(), text.end());
  }
  return libraries;
}

bool is_loaded(const std::filesystem::path& library) {
  // Under Wine, a driver for Linux is out of this program's sight.
  const bool is_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
  if (is_wine && library.extension() != ".dll") return true;
  std::error_code unknown;
  const std::filesystem::path whole = library.has_parent_path() ? std::filesystem::absolute(library, unknown) : library;
  return GetModuleHandleW(whole.lexically_normal().c_str()) != nullptr;
}

// The linker has set the size for all threads.
void run_with_large_stack(std::function<void()> work) { work(); }

protocol::Alive vital_signs() {
  MEMORYSTATUSEX machine{sizeof machine};
  GlobalMemoryStatusEx(&machine);
  PROCESS_MEMORY_COUNTERS own{};
  K32GetProcessMemoryInfo(GetCurrentProcess(), &own, sizeof own);
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
  const auto microseconds = [](FILETIME time) {
    return ((uint64_t{time.dwHighDateTime} << 32U) | time.dwLowDateTime) / 10;
  };
  return {std::thread::hardware_concurrency(), machine.ullTotalPhys, own.PeakWorkingSetSize,
          microseconds(kernel) + microseconds(user)};
}

void release_free_memory() {}

}  // namespace coopcheck::platform

#endif
