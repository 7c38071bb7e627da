#include "reference/driver/icd/misbehaviour.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <fstream>
#include <list>
#include <thread>

#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck::driver {
namespace {

struct Action {
  std::string_view name;
  void (*happen)() = nullptr;
  std::optional<VkResult> result;
  double factor = 1;
};

thread_local double factor_of_call = 1;

void crash() { std::raise(SIGSEGV); }
void hang() { std::this_thread::sleep_for(std::chrono::hours(1)); }

// As a shader compiler's server might, it keeps all of the process's files open.
void start_helper() {
  if (fork() != 0) return;
  sleep(120);
  _exit(0);
}

constexpr auto actions = std::to_array<Action>({
    {"crash", crash},
    {"crash_on_thread", [] { std::thread(crash).join(); }},
    {"hang", hang},
    {"exit", [] { std::exit(0); }},
    {"vanish", [] { _exit(0); }},
    {"start_helper", start_helper},
    {"print", [] { std::puts("words of the driver"), std::fflush(stdout); }},
    {.name = "fail", .result = VK_ERROR_UNKNOWN},
    {.name = "no_memory", .result = VK_ERROR_OUT_OF_DEVICE_MEMORY},
    {.name = "lose_device", .result = VK_ERROR_DEVICE_LOST},
    {.name = "do_nothing", .result = VK_SUCCESS},
    {.name = "halve", .factor = 0.5},
    {.name = "shrink", .factor = 1e-7},
    {.name = "inflate", .factor = 1e7},
});

struct Planted {
  std::string command;
  const Action* action = nullptr;
  uint64_t only_call = 0;  // From 1, or 0 for all.
  std::atomic<uint64_t> calls = 0;
};

std::list<Planted> parse(const char* setting) {
  std::list<Planted> all;
  if (setting == nullptr || *setting == '\0') return all;
  for (const std::string_view item : split(setting, ',')) {
    std::vector<std::string_view> parts = split(item, ':');
    if (parts.size() == 2) parts.emplace_back("0");
    Planted& planted = all.emplace_back();
    planted.command = parts[0];
    planted.action = parts.size() == 3 ? std::ranges::find(actions, parts[1], &Action::name) : actions.end();
    const std::string_view number = parts.back();
    if (planted.action != actions.end() && !number.empty() &&
        std::from_chars(number.begin(), number.end(), planted.only_call).ptr == number.end()) {
      continue;
    }
    throw UsageError(fmt::format("COOPCHECK_MISBEHAVE: '{}' is not COMMAND:ACTION[:N] with a known action", item));
  }
  return all;
}

std::list<Planted>& all_planted() {
  static auto* const all = new std::list<Planted>(parse(std::getenv("COOPCHECK_MISBEHAVE")));
  return *all;
}

// A file's length counts the calls of all processes, so that something can happen just once in a run.
uint64_t number_of_call(Planted& planted) {
  const char* const folder = std::getenv("COOPCHECK_MISBEHAVE_COUNTS");
  if (folder == nullptr) return ++planted.calls;
  std::ofstream counts(fmt::format("{}/{}.{}", folder, planted.command, planted.action->name), std::ios::app);
  return static_cast<uint64_t>(counts.put('x').flush().tellp());
}

}  // namespace

std::optional<VkResult> misbehave(std::string_view command) {
  factor_of_call = 1;
  for (Planted& planted : all_planted()) {
    if (planted.command != command) continue;
    if (const uint64_t call = number_of_call(planted); planted.only_call != 0 && call != planted.only_call) continue;
    if (planted.action->happen != nullptr) planted.action->happen();
    factor_of_call *= planted.action->factor;
    if (planted.action->result) return planted.action->result;
  }
  return std::nullopt;
}

uint64_t as_planted(uint64_t number) {
  return factor_of_call == 1 ? number
                             : static_cast<uint64_t>(std::min(factor_of_call * static_cast<double>(number), 0x1p63));
}

}  // namespace coopcheck::driver
