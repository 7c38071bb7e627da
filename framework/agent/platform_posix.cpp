#ifndef _WIN32

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#include <unwind.h>

#include <atomic>
#include <bit>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "framework/agent/platform.hpp"

namespace coopcheck::platform {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

// A signal handler must not allocate.
void print(std::initializer_list<std::string_view> texts, uintptr_t number, int base) {
  std::array<char, 512> line{};
  char* end = line.data();
  for (const std::string_view text : texts) end += text.copy(end, 200);
  end = std::to_chars(end, end + 20, number, base).ptr;
  *end++ = '\n';
  write_all(STDERR_FILENO, {reinterpret_cast<const uint8_t*>(line.data()), static_cast<size_t>(end - line.data())});
}

// As addr2line takes it. The first two frames are the handler's.
_Unwind_Reason_Code print_frame(_Unwind_Context* frame, void* depth) {
  constexpr int most_frames = 24;
  const int number = (*static_cast<int*>(depth))++;
  const uintptr_t address = _Unwind_GetIP(frame);
  if (number < 2 || address == 0) return _URC_NO_REASON;
  Dl_info library{};
  if (dladdr(std::bit_cast<void*>(address), &library) == 0) library = {.dli_fname = "?"};
  const std::string_view path = library.dli_fname;
  print({protocol::frame_words, path.substr(path.rfind('/') + 1), "+0x"},
        address - std::bit_cast<uintptr_t>(library.dli_fbase), 16);
  return number > most_frames ? _URC_END_OF_STACK : _URC_NO_REASON;
}

void on_crash(int number) {
  static std::atomic<int> first = 0;
  for (const int each : crash_signals) std::signal(each, SIG_DFL);
  first = number;
  print({protocol::last_words, "signal "}, number, 10);
  // The unwinder takes the dynamic linker's lock, which the crash may have left taken.
  std::signal(SIGALRM, [](int) { kill(getpid(), first); });
  alarm(2);
  int depth = 0;
  _Unwind_Backtrace(print_frame, &depth);
  std::raise(number);
}

// getrusage would count the memory of the process that started this one.
uint64_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  uint64_t kibibytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  status >> kibibytes;
  return 1024 * kibibytes;
}

}  // namespace

Channel take_standard_streams() {
  const Channel channel{fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)};
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  // So that it comes with the case that caused it, and before any crash.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  return channel;
}

size_t read_some(int input, std::span<uint8_t> bytes) {
  while (true) {
    const ssize_t size = read(input, bytes.data(), bytes.size());
    if (size >= 0 || errno != EINTR) return static_cast<size_t>(std::max<ssize_t>(size, 0));
  }
}

bool write_all(int output, std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(output, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return false;
    if (size > 0) bytes = bytes.subspan(static_cast<size_t>(size));
  }
  return true;
}

void announce_crashes() {
  for (const int number : crash_signals) std::signal(number, on_crash);
}

void limit_exit() { alarm(60); }

void exit_now(int code) { _exit(code); }

std::optional<std::string> variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

void set_variable(const std::string& name, const std::optional<std::string>& value) {
  value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

void* bundled_loader(const char* function) {
  std::error_code unknown;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", unknown);
  const std::filesystem::path loader = program.parent_path().parent_path() / "lib/coopcheck/libvulkan.so.1";
  void* const library = unknown ? nullptr : dlopen(loader.c_str(), RTLD_NOW | RTLD_LOCAL);
  return library != nullptr ? dlsym(library, function) : nullptr;
}

std::vector<std::string> loaded_drivers() {
  std::vector<std::string> libraries;
  const auto add = [](dl_phdr_info* library, size_t /*size*/, void* all) {
    if (library->dlpi_name != nullptr) static_cast<std::vector<std::string>*>(all)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &libraries);
  std::erase_if(libraries, [](const std::string& path) {
    // Android's drivers are named so, and are out of dlopen's reach.
    if (std::filesystem::path(path).filename().string().starts_with("vulkan.")) return false;
    void* const library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) return true;
    const bool is_driver = dlsym(library, "vk_icdGetInstanceProcAddr") != nullptr;
    dlclose(library);
    return !is_driver;
  });
  return libraries;
}

bool is_loaded(const std::filesystem::path& library) {
  void* const handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return handle != nullptr && dlclose(handle) == 0;
}

// A std::thread cannot be given a size, so one that is too small waits for another.
void run_with_large_stack(std::function<void()> work) {
  constexpr size_t wanted = size_t{8} << 20U;
  const auto start = [](void* given) -> void* { return (*static_cast<std::function<void()>*>(given))(), nullptr; };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  size_t usual = 0;
  pthread_attr_getstacksize(&attributes, &usual);
  pthread_attr_setstacksize(&attributes, wanted);
  pthread_t thread{};
  const bool has_moved = usual < wanted && pthread_create(&thread, &attributes, start, &work) == 0;
  pthread_attr_destroy(&attributes);
  has_moved ? void(pthread_join(thread, nullptr)) : work();
}

protocol::Alive vital_signs() {
  cpu_set_t cores;
  return {.cores = sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<uint32_t>(CPU_COUNT(&cores)) : 1,
          .memory_bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE)),
          .peak_bytes = peak_bytes(),
          .cpu_microseconds = static_cast<uint64_t>(std::clock())};
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace coopcheck::platform

#endif
