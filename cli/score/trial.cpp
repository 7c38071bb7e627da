#include "cli/score/trial.hpp"

#include "cli/run/setup.hpp"
#include "framework/files/upgrade.hpp"
#include "framework/model/citation.hpp"
#include "framework/os/os.hpp"
#include "framework/select/shard.hpp"
#include "reference/driver/engine/behaviour.hpp"
#include "reports/run_report.hpp"

namespace coopcheck {

void forget_planted_faults() {
  for (const char* const name : {"FAULT", "VARIATION", "SURVEY", "MISBEHAVE", "MUTABLE"}) {
    os::set_environment(std::string("COOPCHECK_") + name, std::nullopt);
  }
}

Target reference_target(const RunOptions& options) { return chosen_targets(options).front(); }

Suite suite_of(Target target, const RunOptions& options) {
  Suite suite{std::move(target)};
  if (suite.target.listing_crash) return suite;
  Selection selection(options.tier, options.filters);
  suite.cases = cases_of_shard(selection.cases_for(suite.target.capabilities), options.shard);
  selection.require_matches();
  std::erase_if(suite.cases, [](const Case& test) { return !test.unsupported.empty(); });
  return suite;
}

TrialResult run_trial(const RunOptions& options, const Suite& suite, const std::vector<Batch>& batches) {
  const Target& target = suite.target;
  RunReport report{{.options = options, .devices = {{target.slug, target.selector, target.capabilities}}}};
  TrialResult trial;
  const auto keep = [&](const std::string& name, const Verdict& verdict, bool was_abandoned = false) {
    trial.add(name, verdict, was_abandoned);
    report.results.push_back(
        {target.slug, name, verdict, verdict.status == Status::pass || verdict.status == Status::disputed});
    return true;
  };
  for (const auto& verdict : {target.listing_crash, target.listing_failure}) {
    if (verdict) keep("run.listing", *verdict);
  }
  Runner runner(target, options);
  runner.take_modules_from([&](const std::shared_ptr<const Pipeline>& pipeline) {
    const auto found = suite.modules.find(pipeline);
    return found != suite.modules.end() ? found->second : module_for(pipeline, target.capabilities);
  });
  const auto accept = [&](const Case& test, const Outcome& outcome) {
    keep(test.name, outcome.verdict, std::ranges::count(outcome.remarks, driver::abandoned_rule) > 0);
    report.results.back().params = test.params;
    describe_case(report.results.back(), *test.family);
    return true;
  };
  runner.run(batches, {accept, [&] { return options.fail_fast && !trial.failed.empty(); }});
  if (const std::optional<Verdict> verdict = runner.finish()) keep("run.unattributed", *verdict);

  const OutputFolder out(options.out, "score");
  upgrade(out);
  write_whole_run(report, out);
  return trial;
}

}  // namespace coopcheck
