#include "framework/agent/timing.hpp"

#include <algorithm>
#include <cmath>

namespace coopcheck {
namespace {

// Long enough to hide the start of a dispatch, and far too short for any watchdog.
constexpr double wanted_seconds = 0.01;
constexpr size_t samples = 9;
constexpr double most_growth = 8;
// These two end the search on a device whose clock stands still.
constexpr uint32_t most_turns = 1U << 20U;
constexpr double longest_wait_seconds = 0.2;

}  // namespace

protocol::Timings timings_of(const std::function<Sample(uint32_t turns)>& run) {
  protocol::Timings timings{.turns = 1, .least_seconds = HUGE_VAL};
  // A driver may finish compiling in the first dispatch.
  run(timings.turns);
  while (timings.turns < most_turns) {
    const auto [seconds, own_seconds] = run(timings.turns);
    const bool clock_stands = !(seconds >= 0.1 * wanted_seconds) && own_seconds > longest_wait_seconds;
    if (seconds > 0.8 * wanted_seconds || clock_stands) break;
    const double growth = seconds * most_growth > wanted_seconds ? wanted_seconds / seconds : most_growth;
    timings.turns = static_cast<uint32_t>(timings.turns * growth) + 1;
  }
  const double overhead = run(0).own_seconds;
  while (timings.seconds.size() < samples) {
    const auto [seconds, own_seconds] = run(timings.turns);
    timings.seconds.push_back(seconds);
    timings.least_seconds = std::min(timings.least_seconds, own_seconds - overhead);
    timings.most_seconds = std::max(timings.most_seconds, own_seconds);
  }
  return timings;
}

}  // namespace coopcheck
