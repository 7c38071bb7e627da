#pragma once

#include "cli/run/setup.hpp"
#include "framework/select/pattern_list.hpp"
#include "framework/select/selection.hpp"
#include "reports/known/known_faults.hpp"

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
  std::map<std::string, Baseline> baselines;        // By slug.
  std::map<std::string, KnownFaults> known_faults;  // Likewise.
  bool accepts_known_faults = false;
  std::vector<DevicePlan> devices;
  std::vector<Result> findings;  // The failures that are known before any case runs.
  std::vector<std::string> notes;
  Selection selection;  // It knows which filters matched.

  // The verdict of a case that need not run.
  [[nodiscard]] std::optional<Verdict> verdict_without_running(const Target& target, const Case& test) const;
  // Whether the lists allow the case to end its agent in that way.
  [[nodiscard]] bool expects(const std::string& slug, const Case& test, FailureKind kind) const;
  // Sets `expected` and `known_fault`, and adds to the message what the lists have to do with the result. Call it once
  // for each.
  void apply_lists(Result& result) const;
};

// Reads the lists and selects the cases. Throws UsageError.
Plan plan_run(const RunOptions& options, const std::vector<Target>& targets);

}  // namespace coopcheck
