#include "framework/agent/timing.hpp"

#include <algorithm>
#include <chrono>

namespace coopcheck {
namespace {

// Long enough to hide the start of a dispatch, and far too short for any watchdog.
constexpr double wanted_seconds = 0.01;
constexpr size_t samples = 9;
constexpr double most_growth = 8;
// These two end the search on a device whose clock stands still.
constexpr uint32_t most_turns = 1U << 20U;
constexpr std::chrono::milliseconds longest_wait{200};

}  // namespace

protocol::Timings timings_of(const std::function<double(uint32_t turns)>& run) {
  protocol::Timings timings{.turns = 1};
  // A driver may finish compiling in the first dispatch.
  run(timings.turns);
  while (timings.turns < most_turns) {
    const auto start = std::chrono::steady_clock::now();
    const double seconds = run(timings.turns);
    const bool clock_stands = seconds < 0.1 * wanted_seconds && std::chrono::steady_clock::now() - start > longest_wait;
    if (seconds > 0.8 * wanted_seconds || clock_stands) break;
    const double growth = seconds * most_growth > wanted_seconds ? wanted_seconds / seconds : most_growth;
    timings.turns = static_cast<uint32_t>(timings.turns * growth) + 1;
  }
  while (timings.seconds.size() < samples) timings.seconds.push_back(run(timings.turns));
  return timings;
}

}  // namespace coopcheck
