#include "cli/run/alone.hpp"

#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

// A mismatch that recurs tells nothing new, so such ones get only a small part of the run's time.
constexpr double share_of_the_run = 0.05;
constexpr double least_seconds = 0.5;
constexpr size_t most_tries = 200;

// The first of each family, then the second of each, and so on.
void take_families_in_turn(std::vector<Mismatch>& mismatches) {
  std::ranges::sort(mismatches, {}, [](const Mismatch& x) -> const std::string& { return x.test->name; });
  std::map<const Family*, size_t> counts;
  std::map<const Case*, size_t> turns;
  for (const Mismatch& each : mismatches) turns[each.test] = counts[each.test->family]++;
  std::ranges::stable_sort(mismatches, {}, [&](const Mismatch& x) { return turns.at(x.test); });
}

}  // namespace

bool try_alone(Runner& runner, std::vector<Mismatch> mismatches, std::vector<Result>& results, double run_seconds) {
  take_families_in_turn(mismatches);
  mismatches.resize(std::min(mismatches.size(), most_tries));
  double seconds_left = std::max(least_seconds, share_of_the_run * run_seconds);
  bool any_passed = false;
  for (const Mismatch& each : mismatches) {
    if (seconds_left < 0 || os::interruption() != 0) break;
    const auto accept = [&](const Case& /*test*/, const Outcome& outcome) {
      if (outcome.verdict.status == Status::pass) {
        results[each.result].verdict.message +=
            "\nit did not recur when the case ran alone, so it depends on timing or on other cases; try --repeat";
        any_passed = true;
      } else {
        seconds_left -= outcome.seconds;
      }
      return true;
    };
    runner.run_one(*each.test, {accept});
  }
  return any_passed;
}

}  // namespace coopcheck
