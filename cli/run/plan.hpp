#pragma once

#include "cli/run/setup.hpp"
#include "framework/select/pattern_list.hpp"
#include "framework/select/selection.hpp"

namespace coopcheck {

struct DevicePlan {
  Target target;
  std::vector<Case> cases;  // Of this shard.
  RunDevice record;
};

// All that a run will do, and what the user's lists make of its results.
struct Plan {
  PatternList skips;
  PatternList flakes;
  std::map<std::string, Baseline> baselines;  // By slug.
  std::vector<DevicePlan> devices;
  std::vector<Result> findings;  // The failures that are known before any case runs.
  std::vector<std::string> notes;
  Selection selection;  // It knows which filters matched.

  // The verdict of a case that need not run.
  [[nodiscard]] std::optional<Verdict> foregone(const Case& test) const;
  [[nodiscard]] bool is_known_to_crash(const std::string& slug, const Case& test) const;
  // Sets `expected`, and adds to the message what the lists have to do with the result. Call it once for each.
  void weigh(Result& result) const;
};

// Reads the lists and selects the cases. Throws UsageError.
Plan plan_run(const RunOptions& options, const std::vector<Target>& targets);

}  // namespace coopcheck
