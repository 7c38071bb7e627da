#include "framework/files/run_file.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::rerun_test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Rerun : public Command {
 protected:
  [[nodiscard]] Finished run(std::vector<std::string> more, const Variables& variables = {}) const {
    more.insert(more.begin(), {"run", "--device", "reference:rdna3", "--jobs", "1"});
    return coopcheck(more, variables);
  }
  [[nodiscard]] std::set<std::string> failures_in(const std::string& out) const {
    std::set<std::string> names;
    for (const auto& [name, result] : results(out)) {
      if (result.verdict.status == Status::fail) names.insert(name);
    }
    return names;
  }

  const std::string one = "khr.load_padded/f16_a_16x16/row/buffer/pad8";
  const std::string loads = "khr.load_padded/s8_*/buffer/*";
  const Variables fault{{"COOPCHECK_FAULT", "load_stride_rounded"}};
  const Variables second_dispatch_is_lost{{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:do_nothing:2"}};
};

TEST_F(Rerun, OnlyTheFailuresRunAgainWithTheirDeviceAndSeed) {
  ASSERT_EQ(run({"--tier", "full", "--filter", loads, "--seed", "5"}, fault).code, 1);
  const std::set<std::string> failures = failures_in("results");
  EXPECT_EQ(coopcheck({"run", "--rerun-failed", "results"}, fault).code, 1);
  EXPECT_EQ(failures_in("results/rerun"), failures);
  EXPECT_EQ(results("results/rerun").size(), failures.size());
  EXPECT_EQ(read_run_file(folder / "results/rerun/run.json").record.options.seed, 5);
  EXPECT_GT(results().size(), failures.size());
  EXPECT_EQ(coopcheck({"diff", "results", "results"}).code, 0);

  EXPECT_EQ(coopcheck({"run", "--rerun-failed", "results", "--out", "mended"}).code, 0);
  const Finished nothing = coopcheck({"run", "--rerun-failed", "mended", "--out", "again"});
  EXPECT_EQ(nothing.code, 77);
  EXPECT_THAT(nothing.out, HasSubstr("no case turned the run in mended red"));
  EXPECT_THAT(coopcheck({"run", "--rerun-failed", "."}).err, HasSubstr("run.json"));
}

TEST_F(Rerun, ItGoesToTheSameDriverAndReplacesNoEarlierRun) {
  ASSERT_EQ(run({"--filter", loads, "--timeout", "7", "--launch", "touch launched; {agent}", "--driver-env",
                 "COOPCHECK_FAULT=load_stride_rounded"})
                .code,
            1);
  const size_t count = results().size();
  std::filesystem::remove(folder / "launched");
  for (const std::string earlier : {"results", "results/rerun"}) {
    const Finished again = coopcheck({"run", "--rerun-failed", earlier});
    EXPECT_EQ(again.code, 1);
    EXPECT_THAT(again.err, HasSubstr("as in the earlier run: --timeout 7 --launch"));
    EXPECT_EQ(failures_in(earlier + "/rerun"), failures_in("results"));
    EXPECT_TRUE(std::filesystem::remove(folder / "launched"));
  }
  EXPECT_EQ(results().size(), count);
  EXPECT_EQ(coopcheck({"run", "--rerun-failed", "results", "--driver-env", "COOPCHECK_FAULT="}).code, 0);
}

TEST_F(Rerun, ResultsOfTwoDriversAreNeverMixed) {
  const std::vector<std::string> half{"--filter", loads, "--shard", "1/2", "--resume"};
  ASSERT_EQ(run(half).code, 0);
  EXPECT_THAT(run(half, {{"VK_DRIVER_FILES", "other.json"}}).err, HasSubstr("is VK_DRIVER_FILES=other.json"));
  EXPECT_THAT(run({"--filter", loads, "--shard", "1/2", "--resume", "--driver-env", "A=1"}).err,
              HasSubstr("--driver-env was not given"));
  ASSERT_EQ(run({"--filter", loads, "--shard", "2/2", "--out", "b", "--driver-env", "A=1"}).code, 0);
  ASSERT_EQ(run({"--filter", loads, "--shard", "2/2", "--out", "c"}, {{"VK_DRIVER_FILES", "other.json"}}).code, 0);
  EXPECT_THAT(coopcheck({"report", "results", "b", "--out", "m"}).err, HasSubstr("differ in --driver-env"));
  EXPECT_THAT(coopcheck({"report", "results", "c", "--out", "m"}).err, HasSubstr("differ in the environment"));
}

TEST_F(Rerun, TheLastLineNamesTheDevices) {
  EXPECT_THAT(run({"--filter", one, "--device", "bundled"}).out,
              testing::ContainsRegex("PASSED[^\n]* on lavapipe .software., [^\n]*rdna3 .simulated.\n$"));
}

TEST_F(Rerun, ACaseThatPassesAndFailsIsUnstable) {
  const Finished finished = run({"--filter", one, "--repeat", "4"}, second_dispatch_is_lost);
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(finished.out, HasSubstr(" --repeat 4\n"));
  ASSERT_EQ(results().size(), 1);
  const Verdict verdict = results().at(one).verdict;
  EXPECT_EQ(verdict.kind, FailureKind::unstable);
  EXPECT_THAT(verdict.message, HasSubstr("passed in 3 of 4 runs"));
  EXPECT_EQ(read_file(folder / "results/baselines/reference_rdna3.csv"), one + ",Flake\n");
  EXPECT_EQ(
      run({"--filter", one, "--repeat", "4", "--baseline", file_with(one + ",Fail\n")}, second_dispatch_is_lost).code,
      1);
}

TEST_F(Rerun, ASteadyCaseKeepsItsVerdictUnderRepeat) {
  EXPECT_EQ(run({"--filter", one, "--repeat", "3"}).code, 0);
  EXPECT_EQ(run({"--filter", one, "--repeat", "3"}, {{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:do_nothing"}}).code, 1);
  EXPECT_EQ(results().at(one).verdict.kind, FailureKind::mismatch);
}

TEST_F(Rerun, AMismatchThatDoesNotRecurAloneSaysSoAndStaysAFailure) {
  const Finished finished = run({"--filter", "khr.load_padded/f16_a_*"}, second_dispatch_is_lost);
  EXPECT_EQ(finished.code, 1);
  ASSERT_EQ(failures_in("results").size(), 1);
  EXPECT_THAT(results().at(*failures_in("results").begin()).verdict.message, HasSubstr("did not recur"));
  EXPECT_THAT(finished.out, HasSubstr("did not recur when the case ran alone"));
  EXPECT_THAT(run({"--tier", "full", "--filter", loads}, fault).out, Not(HasSubstr("did not recur")));
}

}  // namespace
}  // namespace coopcheck::rerun_test
