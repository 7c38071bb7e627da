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

// Cases are named on a command line, whose length is limited.
constexpr size_t most_cases_a_run = 4000;
constexpr size_t first_round = 32;

// Runs up to `count` cases from the front of `waiting`, and removes those that got a result.
std::vector<Result> run_next(Trial trial, std::vector<std::string>& waiting, size_t count) {
  const auto taken = std::span(waiting).first(std::min({count, waiting.size(), most_cases_a_run}));
  trial.filters.assign(taken.begin(), taken.end());
  std::vector<Result> results = run_trial(trial);
  std::set<std::string_view> done;
  for (const Result& result : results) done.insert(result.name);
  if (std::erase_if(waiting, [&](const std::string& name) { return done.contains(name); }) == 0) {
    throw UsageError(fmt::format("the run in {} ran none of its cases", trial.out.string()));
  }
  return results;
}

// Returns whether a case timed out.
bool record(const std::vector<Result>& results, FaultScore& score) {
  bool hangs = false;
  for (const Result& result : results) {
    if (result.verdict.status == Status::fail) score.failed.insert(result.name);
    if (result.verdict.status == Status::error) ++score.errors;
    hangs = hangs || result.verdict.kind == FailureKind::timeout;
  }
  return hangs;
}

class Scorer {
 public:
  explicit Scorer(const ScoreOptions& options) : options_(options) {}

  Scoreboard score(const std::vector<Trait>& faults, const std::vector<Trait>& variations) {
    Scoreboard board{.faults = std::vector<FaultScore>(faults.size()),
                     .variations = std::vector<VariationScore>(variations.size()),
                     .sampled = options_.sample,
                     .has_every_fault = faults.size() == driver::all_faults().size()};
    if (!faults.empty()) take_survey(board);
    fmt::print(stderr, "trying {} faults and {} variations\n", faults.size(), variations.size());
    in_parallel(faults.size(), options_.jobs, [&](size_t i) { board.faults[i] = try_fault(faults[i]); });
    for (const bool strict : {false, true}) discount_unsound_cases(faults, strict, board);
    in_parallel(variations.size(), options_.jobs,
                [&](size_t i) { board.variations[i] = try_variation(variations[i], i); });
    return board;
  }

 private:
  [[nodiscard]] Trial trial_in(const std::filesystem::path& folder, std::string setting) const {
    return {.out = options_.out / folder,
            .setting = std::move(setting),
            .filters = options_.filters,
            .timeout_seconds = options_.timeout_seconds};
  }

  void take_survey(Scoreboard& board) {
    fmt::print(stderr, "finding the cases that each fault can touch\n");
    Trial trial = trial_in("survey", "COOPCHECK_SURVEY=1");
    trial.jobs = options_.jobs;
    survey_ = survey_from(run_trial(trial));
    board.cases = survey_.cases;
    board.families = survey_.families;
    board.unsound = survey_.broken_cases;
  }

  [[nodiscard]] FaultScore try_fault(const Trait& fault) const {
    FaultScore score{std::string(fault.name)};
    Trial trial = trial_in(std::filesystem::path("faults") / fault.name, "COOPCHECK_FAULT=" + score.name);
    trial.strict = fault.needs_strict;
    if (std::ranges::count(driver::api_faults(), fault.name, &Trait::name) > 0) {
      try_queries(trial, score);
    } else if (const auto found = survey_.cases_by_fault.find(fault.name); found != survey_.cases_by_fault.end()) {
      try_dispatches(trial, found->second, score);
    }
    return score;
  }

  // Such a fault may change which cases there are, so these go by family.
  void try_queries(Trial trial, FaultScore& score) const {
    trial.filters.clear();
    for (const std::string& name : survey_.query_cases) add_distinct(trial.filters, std::string(family_of(name)));
    score.candidates = survey_.query_cases.size();
    score.complete = true;
    if (!trial.filters.empty()) record(run_trial(trial), score);
  }

  void try_dispatches(Trial trial, std::vector<std::string> waiting, FaultScore& score) const {
    score.candidates = waiting.size();
    spread_over_families(waiting);
    trial.fail_fast = true;
    bool hangs = false;
    for (size_t count = first_round; !waiting.empty() && score.failed.empty();
         count = std::min(8 * count, waiting.size())) {
      hangs = record(run_next(trial, waiting, count), score);
    }
    // Each further case that hangs would cost the whole timeout.
    if (options_.sample || hangs) return;
    trial.fail_fast = false;
    // Neighbours share a pipeline.
    std::ranges::sort(waiting);
    while (!waiting.empty()) record(run_next(trial, waiting, waiting.size()), score);
    score.complete = true;
  }

  // A case catches a fault only if it passes without it. The survey has shown that of the queries.
  void discount_unsound_cases(const std::vector<Trait>& faults, bool strict, Scoreboard& board) const {
    std::set<std::string> catching;
    for (size_t i = 0; i < faults.size(); ++i) {
      if (faults[i].needs_strict != strict || !survey_.cases_by_fault.contains(faults[i].name)) continue;
      catching.insert(board.faults[i].failed.begin(), board.faults[i].failed.end());
    }
    Trial trial = trial_in(strict ? "no_fault_strict" : "no_fault", "");
    trial.strict = strict;
    trial.jobs = options_.jobs;
    for (std::vector<std::string> waiting(catching.begin(), catching.end()); !waiting.empty();) {
      for (const Result& result : run_next(trial, waiting, waiting.size())) {
        if (result.verdict.status != Status::pass) board.unsound.insert(result.name);
      }
    }
    for (FaultScore& fault : board.faults) {
      for (const std::string& name : board.unsound) fault.failed.erase(name);
    }
  }

  [[nodiscard]] VariationScore try_variation(const Trait& variation, size_t number) const {
    VariationScore score{std::string(variation.name)};
    Trial trial = trial_in(std::filesystem::path("variations") / variation.name, "COOPCHECK_VARIATION=" + score.name);
    if (options_.sample && options_.filters.empty()) {
      // The other groups build on these two.
      const bool reaches_all = variation.group == "khr" || variation.group == "query";
      if (!reaches_all) trial.filters = {fmt::format("{}.*", variation.group)};
      const size_t parts = reaches_all ? 24 : 4;
      trial.shard = fmt::format("{}/{}", 1 + (number % parts), parts);
    }
    for (const Result& result : run_trial(trial)) {
      if (result.verdict.status == Status::unsupported) continue;
      ++score.cases;
      if (result.verdict.status != Status::pass) score.rejected.insert(result.name);
    }
    return score;
  }

  ScoreOptions options_;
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
  isolate_trials();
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
