// Results are data: what a report decides comes from their fields, and from the run's folder alone.

#include <fmt/format.h>
#include "reports/analysis/faults.hpp"
#include "reports/diff.hpp"
#include "reports/finished_run.hpp"
#include "tests/support/saved_runs.hpp"

namespace coopcheck::rewording_test {
namespace {

using testing::HasSubstr;

class Rewording : public SavedRuns {
 protected:
  // The exit code, the faults, the updated baseline, and every verdict, cell and count.
  [[nodiscard]] std::vector<std::string> decisions_on(const RunReport& run) const {
    save("saved", run);
    const RunReport read = read_finished_run(folder / "saved");
    std::vector decisions{std::to_string(exit_code_of(read)), read_file(folder / "saved/matrix.md")};
    for (const DeviceResults& part : results_by_device(read)) {
      decisions.push_back(read_file(folder / "saved/baselines" / (part.slug + ".csv")));
      decisions.push_back(read_file(folder / "saved/capabilities" / (part.slug + ".json")));
      for (const Fault& fault : faults_of(part)) {
        decisions.emplace_back();
        for (const Result* result : fault.results()) decisions.back() += result->name + ' ';
      }
    }
    return decisions;
  }

  void expect_no_change(const RunReport& run) const {
    const std::vector<std::string> decisions = decisions_on(run);
    // All alike, and all different; both with the words that a reader might look for.
    for (const size_t step : {0, 1}) {
      RunReport reworded = run;
      size_t number = 0;
      for (Result& result : reworded.results) {
        const std::string word(1 + (number += step), 'x');
        result.verdict.message = fmt::format("{0}\nbacktrace:\n  {0}\nrule: x\nknown flake: {0}", word);
        if (!result.verdict.warning.empty()) result.verdict.warning = word;
      }
      EXPECT_EQ(decisions_on(reworded), decisions);
      EXPECT_THAT(difference_between(run, reworded).text, HasSubstr("No change"));
    }
  }
};

TEST_F(Rewording, ChangesNothingOfARealRun) {
  const std::string flakes = "--flakes=" + file_with("khr.construct/.*\n").string();
  std::set<std::string_view> outcomes;
  for (const Variables& trouble : {Variables{{"COOPCHECK_FAULT", "row_reduction_skips_last"}},
                                   Variables{{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:fail"}},
                                   Variables{{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:crash"}}}) {
    const Finished finished =
        coopcheck({"run", "--device=reference:lavapipe", "--filter=nv2.reduce", "--filter=qcom.*",
                   "--filter=khr.construct", "--filter=khr.stride_type", "--max-losses=4", flakes},
                  trouble);
    ASSERT_EQ(finished.code, 1) << finished.out << finished.err;
    const RunReport run = read_finished_run(folder / "results");
    for (const Result& result : run.results) {
      outcomes.insert(result.is_flake ? "flake" : outcome_of(result));
      if (result.verdict.kind != FailureKind::crash) continue;
      EXPECT_THAT(result.verdict.symptom, HasSubstr("creating the pipeline"));
      EXPECT_THAT(result.verdict.crash_site, HasSubstr("+0x"));
    }
    expect_no_change(run);
  }
  EXPECT_THAT(outcomes, testing::IsSupersetOf(
                            {"pass", "mismatch", "refused", "crash", "disputed", "flake", "not run", "unsupported"}));
}

TEST_F(Rewording, AReportKnowsOnlyTheRulesAndFamiliesOfItsRun) {
  RunReport run = run_of({passing("later.family/x"), failing("later.family/y")});
  run.record.devices[0].rule_list = {
      {"VK_KHR_cooperative_matrix"},
      {{"later.one", "VK_KHR_cooperative_matrix", "One."}, {"later.two", "VK_KHR_cooperative_matrix", "Two."}}};
  for (Result& result : run.results) result.rules = {"later.two"};
  save("one", run);
  EXPECT_THAT(coopcheck({"report", "one", "--out", "all"}).out, HasSubstr("(1 new, 1 of 2 rules checked)"));
  EXPECT_THAT(read_file(folder / "all/matrix.md"),
              HasSubstr("| `later.one` | not tested |\n| `later.two` | **failing** (1 of 2) |\n\n"));
}

}  // namespace
}  // namespace coopcheck::rewording_test
