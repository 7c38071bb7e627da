#include "framework/files/capability_file.hpp"
#include "framework/files/run_file.hpp"
#include "tests/support/troubled.hpp"

namespace coopcheck::gating_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Lists = Troubled;

TEST_F(Lists, ASkippedCaseDoesNotRun) {
  const std::string skips = file_with("\xef\xbb\xbf# It takes the machine down.\r\n\r\n  crash/cul.*t ", "skips");
  EXPECT_EQ(run("trouble.crash", {"--skips", skips}).code, 0);
  const auto all = results();
  EXPECT_EQ(all.at("trouble.crash/culprit").verdict.status, Status::skipped);
  EXPECT_THAT(all.at("trouble.crash/culprit").verdict.message, HasSubstr("skips:3"));
  EXPECT_EQ(all.at("trouble.crash/after").verdict.status, Status::pass);
  EXPECT_EQ(run("trouble.crash", {"--skips", file_with("^trouble")}).code, 77);
}

TEST_F(Lists, AFlakeMayPassOrFailAndChangesNoBaseline) {
  const std::string baseline = "trouble.mismatch/after,Fail\n";
  const Finished finished = run(
      "trouble.mismatch", {"--flakes", file_with("culprit$\nafter\n", "flakes"), "--baseline", file_with(baseline)});
  EXPECT_EQ(finished.code, 0);
  EXPECT_EQ(results().at("trouble.mismatch/culprit").verdict.status, Status::fail);
  EXPECT_THAT(results().at("trouble.mismatch/culprit").verdict.message, HasSubstr("flakes:1"));
  EXPECT_EQ(text_of("results/baselines/lavapipe.csv"), baseline);
  EXPECT_EQ(run("trouble.mismatch", {"--flakes", file_with("before")}).code, 1);
  EXPECT_EQ(run("trouble.mistake/bad_shader", {"--flakes", file_with(".")}).code, 2);
}

TEST_F(Lists, APatternThatCannotMatchIsRefusedWithItsLine) {
  for (const std::string line : {"*crash", "crash(", "crash # why", "trouble.crash/culprit,Crash", "\"crash\""}) {
    expect_ending(run("trouble.crash", {"--skips", file_with("fine\n" + line)}), 2, "input:2: ");
  }
  expect_ending(run("trouble.crash", {"--flakes", "absent"}), 2, "cannot read absent");
}

TEST_F(Lists, ABaselinedCaseThatTheDeviceNoLongerHasIsLostSupport) {
  const std::string baseline = file_with("# Known\ntrouble.chatter/gone,Fail\n");
  expect_ending(run("trouble.chatter", {"--baseline", baseline}), 1, "input:2");
  EXPECT_EQ(results().at("trouble.chatter/gone").verdict.status, Status::unsupported);
  EXPECT_THAT(text_of("results/junit.xml"), HasSubstr("lost support"));
  EXPECT_EQ(text_of("results/baselines/lavapipe.csv"), "# Known\n");
  EXPECT_EQ(run("trouble.chatter/gone", {"--baseline", baseline}).code, 1);
}

TEST_F(Lists, ANameOfNoCaseIsNotedAndOneThatWasLeftOutIsNot) {
  const std::string baseline = file_with(
      "trouble.chatter/after,Fail\ntrouble.chatter/gone,Fail\ntrouble.crash/culprit,Crash\ntruble.hang/culprit,Fail\n");
  EXPECT_EQ(run("trouble.chatter/before", {"--baseline", baseline}).code, 0);
  EXPECT_THAT(read_run_file(folder / "results/run.json").record.notes,
              ElementsAre(HasSubstr("input:2: trouble.chatter/gone matches no case"), HasSubstr("input:4: truble")));
}

class Expect : public Troubled {
 protected:
  void SetUp() override {
    ASSERT_EQ(run("trouble.chatter/before", {"--out", "recorded"}).code, 0);
    recorded = read_capability_file(folder / "recorded/capabilities/lavapipe.json");
  }

  [[nodiscard]] Finished run_expecting(const std::string& prefix = "") const {
    return run("trouble.chatter/before", {"--expect", prefix + file_with(capability_file_to_json(recorded)).string()});
  }

  CapabilityFile recorded;
};

TEST_F(Expect, GainedSupportPassesUnderAnyNameOfTheDevice) {
  recorded.advertised.entries.pop_back();
  EXPECT_EQ(run_expecting().code, 0);
  recorded.slug = "llvmpipe";
  EXPECT_EQ(run_expecting().code, 0);
  recorded.advertised.identity.device_name = "Another GPU";
  EXPECT_EQ(run_expecting("bundled=").code, 0);
}

TEST_F(Expect, ALostEntryOrFeatureFailsTheJob) {
  recorded.advertised.entries.push_back(s8_entry);
  recorded.advertised.features.add(Feature::qcom_conversion);
  expect_ending(run_expecting(), 1, "the entry s8_u8_s32_s32_16x16x32_sat");
  EXPECT_THAT(results().at("run.expect").verdict.message, HasSubstr(describe(Feature::qcom_conversion)));
  EXPECT_EQ(results().at("trouble.chatter/before").verdict.status, Status::pass);
  EXPECT_THAT(text_of("results/junit.xml"), testing::ContainsRegex("name=\"run.expect\"[^<]*<failure"));
  EXPECT_THAT(text_of("results/baselines/lavapipe.csv"), Not(HasSubstr("run.expect")));
}

TEST_F(Expect, ALostDeviceFailsTheJobThoughItsTwinIsThere) {
  recorded.slug = "lavapipe_2";
  expect_ending(run_expecting(), 1, "the device lavapipe_2");
  EXPECT_THAT(text_of("results/junit.xml"), HasSubstr("run.expect"));
}

}  // namespace
}  // namespace coopcheck::gating_test
