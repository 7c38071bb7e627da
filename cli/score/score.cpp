#include "cli/score/score.hpp"

#include <fmt/format.h>

#include "cli/score/scoreboard.hpp"
#include "cli/score/survey.hpp"
#include "cli/score/trial.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/run.hpp"
#include "framework/os/os.hpp"
#include "framework/os/parallel.hpp"
#include "reference/driver/engine/api_traits.hpp"

namespace coopcheck {
namespace {

using driver::Trait;

// The cases that share a pipeline go together.
std::vector<Batch> batched(const std::vector<const Case*>& cases) {
  std::map<const Pipeline*, Batch> by_pipeline;
  for (const Case* test : cases) by_pipeline[test->pipeline.get()].push_back(test);
  std::vector<Batch> batches;
  batches.reserve(by_pipeline.size());
  for (auto& [pipeline, batch] : by_pipeline) batches.push_back(std::move(batch));
  return batches;
}

std::set<std::string> not_passed(TrialResult trial) {
  trial.failed.merge(trial.errors);
  trial.failed.merge(trial.abandoned);
  return trial.failed;
}

class Scorer {
 public:
  explicit Scorer(ScoreOptions options)
      : options_(std::move(options)), suite_(suite_of(reference_target(trial_in("", "")), trial_in("", ""))) {}

  Scoreboard score(const std::vector<Trait>& faults, const std::vector<Trait>& variations) {
    Scoreboard board{.cases = suite_.cases.size(),
                     .faults = std::vector<FaultScore>(faults.size()),
                     .variations = std::vector<VariationScore>(variations.size()),
                     .sampled = options_.sample,
                     .has_every_fault = faults.size() == driver::all_faults().size()};
    for (const Case& test : suite_.cases) board.families.emplace(test.family->name);
    if (!faults.empty()) {
      fmt::print(stderr, "finding the cases that each fault can touch\n");
      survey_ = take_survey(suite_, options_.jobs);
      board.unsound = survey_.broken_cases;
    }
    fmt::print(stderr, "trying {} faults and {} variations\n", faults.size(), variations.size());
    in_parallel(faults.size(), options_.jobs, [&](size_t i) { board.faults[i] = try_fault(faults[i]); });
    for (const bool strict : {false, true}) discount_unsound_cases(faults, strict, board);
    in_parallel(variations.size(), options_.jobs,
                [&](size_t i) { board.variations[i] = try_variation(variations[i], i); });
    return board;
  }

 private:
  [[nodiscard]] RunOptions trial_in(const std::filesystem::path& folder, const std::string& setting) const {
    RunOptions trial{.devices = {"reference"},
                     .filters = options_.filters,
                     .out = options_.out / folder,
                     .timeout_seconds = options_.timeout_seconds,
                     .seed = options_.seed,
                     .max_losses = 0};
    if (!setting.empty()) trial.agent.environment = {setting};
    return trial;
  }

  [[nodiscard]] FaultScore try_fault(const Trait& fault) const {
    FaultScore score{std::string(fault.name)};
    RunOptions trial = trial_in(std::filesystem::path("faults") / fault.name, "COOPCHECK_FAULT=" + score.name);
    trial.strict = fault.needs_strict;
    if (std::ranges::count(driver::api_faults(), fault.name, &Trait::name) > 0) {
      try_queries(trial, score);
    } else if (const auto found = survey_.cases_by_fault.find(fault.name); found != survey_.cases_by_fault.end()) {
      try_dispatches(trial, found->second, score);
    }
    return score;
  }

  // Such a fault may change which cases there are, so these go by family.
  void try_queries(RunOptions trial, FaultScore& score) const {
    trial.filters.clear();
    for (const Case* test : survey_.query_cases) add_distinct(trial.filters, std::string(test->family->name));
    score.candidates = survey_.query_cases.size();
    score.complete = true;
    if (trial.filters.empty()) return;
    const Suite suite = suite_of(reference_target(trial), trial);
    score.trial = run_trial(trial, suite, batches_of(suite.cases));
  }

  void try_dispatches(RunOptions trial, const std::vector<const Case*>& cases, FaultScore& score) const {
    score.candidates = cases.size();
    trial.fail_fast = true;
    score.trial = run_trial(trial, suite_, spread_over_families(cases));
    // Each further case that hangs would cost the whole timeout.
    if (options_.sample || score.trial.hangs) return;
    trial.fail_fast = false;
    score.trial = run_trial(trial, suite_, batched(cases));
    score.complete = true;
  }

  // A case catches a fault only if it passes without it.
  void discount_unsound_cases(const std::vector<Trait>& faults, bool strict, Scoreboard& board) const {
    std::set<std::string> names;
    for (size_t i = 0; i < faults.size(); ++i) {
      const std::set<std::string>& failed = board.faults[i].trial.failed;
      if (faults[i].needs_strict == strict) names.insert(failed.begin(), failed.end());
    }
    std::vector<const Case*> catching;
    for (const Case& test : suite_.cases) {
      if (names.contains(test.name)) catching.push_back(&test);
    }
    if (catching.empty()) return;
    RunOptions trial = trial_in(strict ? "no_fault_strict" : "no_fault", "");
    trial.strict = strict;
    trial.jobs = options_.jobs;
    board.unsound.merge(not_passed(run_trial(trial, suite_, batched(catching))));
    for (FaultScore& fault : board.faults) {
      for (const std::string& name : board.unsound) fault.trial.failed.erase(name);
    }
  }

  [[nodiscard]] VariationScore try_variation(const Trait& variation, size_t number) const {
    const std::string name(variation.name);
    RunOptions trial = trial_in(std::filesystem::path("variations") / name, "COOPCHECK_VARIATION=" + name);
    const bool takes_a_part = options_.sample && options_.filters.empty();
    if (takes_a_part) {
      // The other groups build on these two.
      const bool reaches_all = variation.group == "khr" || variation.group == "query";
      if (!reaches_all) trial.filters = {fmt::format("{}.*", variation.group)};
      const uint32_t parts = reaches_all ? 24 : 4;
      trial.shard = {1 + static_cast<uint32_t>(number % parts), parts};
    }
    Target target = reference_target(trial);
    const bool is_same = !takes_a_part && target.capabilities == suite_.target.capabilities;
    const Suite own = is_same ? Suite{} : suite_of(std::move(target), trial);
    const Suite& suite = is_same ? suite_ : own;
    const TrialResult result = run_trial(trial, suite, batches_of(suite.cases));
    return {name, result.cases, not_passed(result)};
  }

  ScoreOptions options_;
  Suite suite_;
  Survey survey_;
};

std::vector<Trait> chosen(std::span<const Trait> all, const std::vector<std::string>& globs) {
  std::vector<Trait> traits;
  std::ranges::copy_if(all, std::back_inserter(traits), [&](const Trait& trait) {
    const auto matches = [&](const std::string& glob) { return os::glob_matches(glob, std::string(trait.name)); };
    return globs.empty() || std::ranges::any_of(globs, matches);
  });
  return traits;
}

}  // namespace

int score_command(const ScoreOptions& options) {
  for (const std::string& glob : options.only) {
    if (!chosen(driver::all_faults(), {glob}).empty() || !chosen(driver::all_variations(), {glob}).empty()) continue;
    throw UsageError(fmt::format("'{}' matches no fault and no variation", glob));
  }
  forget_planted_faults();
  const Scoreboard board =
      Scorer(options).score(chosen(driver::all_faults(), options.only), chosen(driver::all_variations(), options.only));
  fmt::print("{}\n", table_of(board));
  const std::vector<std::string> problems = problems_of(board);
  for (const std::string& problem : problems) fmt::print("FAILED: {}\n", problem);
  if (!problems.empty()) return exit_code::unexpected;
  fmt::print("PASSED: {} faults are caught, and {} variations pass\n", board.faults.size(), board.variations.size());
  return exit_code::success;
}

}  // namespace coopcheck
