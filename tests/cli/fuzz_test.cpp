#include "framework/files/text_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/troubled.hpp"

namespace coopcheck::fuzz_test {
namespace {

using testing::HasSubstr;

class Fuzz : public Command {
 protected:
  // Among these few programs, each of the two faults strikes once.
  [[nodiscard]] Finished with_fault(const std::string& fault) const {
    return coopcheck({"fuzz", "--device", "reference:lavapipe", "--recipe", "plain", "--seed", "1032", "--count", "6"},
                     {{"COOPCHECK_FAULT", fault}});
  }
  [[nodiscard]] Finished fuzz(std::vector<std::string> more, const Variables& variables = {}) const {
    more.insert(more.begin(), {"fuzz", "--device", "reference:lavapipe", "--recipe", "plain"});
    return coopcheck(more, variables);
  }
  [[nodiscard]] std::string findings() const {
    return read_file(folder / "results/fuzz/reference_lavapipe/findings.txt");
  }
};

// The rest of the line that holds `label`.
std::string after(const std::string& text, const std::string& label) {
  const size_t start = text.find(label);
  if (start == std::string::npos) return "";
  const std::string rest = text.substr(start + label.size());
  return rest.substr(0, rest.find('\n'));
}

TEST_F(Fuzz, AMismatchIsReducedToItsTriggerAndCanBeRerun) {
  const Finished finished = with_fault("uniform_scale_ignored");
  EXPECT_EQ(finished.code, 1);
  EXPECT_EQ(after(finished.out, "reduced to: "), "scale, uniform buffer");
  const std::string bundle = after(finished.out, "bundle: ");
  EXPECT_EQ(coopcheck({"replay", bundle, "--device", "reference"}).code, 0);
  expect_ending(coopcheck({"replay", bundle, "--device", "reference"}, {{"COOPCHECK_FAULT", "uniform_scale_ignored"}}),
                1, "mismatch");
  EXPECT_NE(read_file(folder / bundle / "buffer1.actual.bin"), read_file(folder / bundle / "buffer1.expected.bin"));
  const std::string shader = read_file(folder / bundle / "shader.comp");
  EXPECT_THAT(shader, HasSubstr("(uniform_"));
  EXPECT_THAT(shader, testing::Not(HasSubstr("coopMatMulAdd")));

  const std::string rest = after(finished.out, "--filter ");
  const std::string name = rest.substr(0, rest.find(' '));
  EXPECT_EQ(after(finished.out, "rerun: "),
            "env 'COOPCHECK_FAULT=uniform_scale_ignored' coopcheck run --device reference:lavapipe --seed 0 --filter " +
                name + " --out results/rerun --baseline /dev/null");
  const std::vector<std::string> rerun{"run", "--device", "reference:lavapipe", "--filter", name};
  EXPECT_EQ(coopcheck(rerun, {{"COOPCHECK_FAULT", "uniform_scale_ignored"}}).code, 1);
  EXPECT_EQ(results().at(name).verdict.kind, FailureKind::mismatch);
  EXPECT_EQ(coopcheck(rerun).code, 0);

  const Finished again = coopcheck({"fuzz", "--device", "reference:lavapipe", "--reduce", name},
                                   {{"COOPCHECK_FAULT", "uniform_scale_ignored"}});
  EXPECT_EQ(after(again.out, "--filter "), rest);
}

TEST_F(Fuzz, ACrashIsReducedAndCostsNoOtherProgram) {
  const Finished finished = with_fault("uniform_loop_count_crashes");
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(finished.out, HasSubstr("FAIL (crash)"));
  EXPECT_EQ(after(finished.out, "reduced to: "), "loop, multiply-add, uniform buffer");
  EXPECT_THAT(finished.out, testing::ContainsRegex("6 programs in .* 1 failed"));
}

TEST_F(Fuzz, AJobWithKnownFindingsGoesRedOnlyForANewOne) {
  const auto with_known = [&](const std::string& fault) {
    return coopcheck({"fuzz", "--device", "reference:lavapipe", "--recipe", "plain", "--seed", "1032", "--count", "6",
                      "--known", "results/fuzz/reference_lavapipe/findings.txt"},
                     {{"COOPCHECK_FAULT", fault}});
  };
  ASSERT_EQ(with_fault("uniform_scale_ignored").code, 1);
  expect_ending(with_known(""), 0, "0 findings");
  expect_ending(with_known("uniform_scale_ignored"), 0, "1 findings (1 known)");
  expect_ending(with_known("uniform_loop_count_crashes"), 1, "1 findings (0 known)");
  expect_ending(coopcheck({"fuzz", "--count", "1", "--known", file_with("\ncause: mismatch")}), 2,
                "input:2: a cause is");
}

TEST_F(Fuzz, AStagedProgramIsReducedToItsCopyAndCanBeRerun) {
  const std::string fault = "staging_by_lane_lost";
  const Finished finished = coopcheck({"fuzz", "--device", "reference:lavapipe", "--recipe", "staged", "--count", "3"},
                                      {{"COOPCHECK_FAULT", fault}});
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(after(finished.out, "reduced to: "), HasSubstr("staged load"));
  const std::string rest = after(finished.out, "--filter ");
  const std::vector<std::string> rerun{"run", "--device", "reference:lavapipe", "--filter",
                                       rest.substr(0, rest.find(' '))};
  EXPECT_EQ(coopcheck(rerun, {{"COOPCHECK_FAULT", fault}}).code, 1);
  EXPECT_EQ(coopcheck(rerun).code, 0);
}

TEST_F(Fuzz, NeitherAWrongNameNorTheNextCampaignLosesAFinding) {
  const Finished first = with_fault("uniform_scale_ignored");
  ASSERT_EQ(first.code, 1);
  const std::string before = findings();
  expect_ending(fuzz({"--reduce", "typo"}), 2, "'typo' is no generated program");
  EXPECT_EQ(findings(), before);
  expect_ending(fuzz({"--count", "2", "--seed", after(first.out, "go on with --seed ")}), 0, "0 findings");
  EXPECT_THAT(findings(), testing::StartsWith(before));
  EXPECT_THAT(findings(), testing::EndsWith("go on with --seed 1040\n"));
  EXPECT_TRUE(std::filesystem::exists(folder / after(first.out, "bundle: ") / "shader.spv"));
}

TEST_F(Fuzz, AHangThatOutlastsTheCampaignStillFailsIt) {
  const Finished finished = fuzz({"--seconds", "0.2", "--grace", "0", "--timeout", "1", "--jobs", "1"},
                                 {{"COOPCHECK_MISBEHAVE", "vkQueueSubmit:hang"}});
  expect_ending(finished, 1, "FAIL (timeout)");
}

TEST_F(Fuzz, NoKnownCauseExcusesADriverThatRefusesOrSkipsEverything) {
  const std::string known = file_with("cause: refused | short | plain moves\ncause: mismatch | short | plain moves\n");
  for (const char* way : {"vkCreateComputePipelines:fail", "vkCmdDispatch:do_nothing"}) {
    expect_ending(fuzz({"--count", "2", "--known", known}, {{"COOPCHECK_MISBEHAVE", way}}), 1, "Too little passed");
  }
}

TEST_F(Fuzz, ADriversEscapeBytesAreSpelledOut) {
  for (const char* way : {"vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR:crash", "vkQueueSubmit:crash"}) {
    const Finished finished =
        fuzz({"--seconds", "0.2", "--grace", "0", "--launch", R"(printf '\033[2J' >&2; exec {agent})", "--driver-env",
              std::string("COOPCHECK_MISBEHAVE=") + way});
    expect_ending(finished, 1, R"(\x1b[2J)");
    EXPECT_THAT(finished.out + finished.err, testing::Not(HasSubstr("\x1b")));
  }
  EXPECT_THAT(findings(), testing::Not(HasSubstr("\x1b")));
}

TEST_F(Fuzz, RefusesAnUnknownRecipe) {
  expect_ending(coopcheck({"fuzz", "--count", "1", "--recipe", "huge"}), 2, "'huge' is no recipe; there are plain, ");
}

TEST_F(Fuzz, ACorrectDriverPassesEveryProgram) {
  const Finished finished = coopcheck({"fuzz", "--device", "reference:all", "--count", "60", "--seed", "5000"});
  EXPECT_EQ(finished.code, 0) << finished.out << finished.err;
  EXPECT_THAT(read_file(folder / "results/fuzz/reference_all/findings.txt"), HasSubstr("60 programs"));
  EXPECT_THAT(finished.out, HasSubstr("0 failed, 0 findings; go on with --seed 5060"));
}

TEST_F(Fuzz, NeedsALimit) {
  const Finished finished = coopcheck({"fuzz", "--device", "bundled"});
  EXPECT_EQ(finished.code, 2);
  EXPECT_THAT(finished.err, HasSubstr("--seconds"));
  EXPECT_EQ(coopcheck({"fuzz", "--device", "bundled", "--count", "0"}).code, 2);
}

TEST_F(Fuzz, RefusesANameThatIsNoProgram) {
  const std::string name = "khr.generated/f16_f16_f32_f32_8x8x8/seed1/00000000";
  const Finished finished = coopcheck({"fuzz", "--device", "bundled", "--reduce", name});
  EXPECT_EQ(finished.code, 2);
  EXPECT_THAT(finished.err, HasSubstr(name));
  EXPECT_EQ(coopcheck({"run", "--device", "bundled", "--filter", name}).code, 2);
}

}  // namespace
}  // namespace coopcheck::fuzz_test
