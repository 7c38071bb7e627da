#include "tests/support/troubled.hpp"

namespace coopcheck::isolation_test {
namespace {

using testing::HasSubstr;

class Isolation : public Troubled {
 protected:
  // The culprit's verdict, having checked that it cost no other case.
  [[nodiscard]] Verdict only_culprit_fails(const std::string& family, const std::vector<std::string>& more = {}) const {
    EXPECT_EQ(run(family, more).code, 1);
    auto all = results();
    EXPECT_EQ(all.size(), 3);
    EXPECT_EQ(all.at(family + "/before").verdict.status, Status::pass);
    EXPECT_EQ(all.at(family + "/after").verdict.status, Status::pass);
    EXPECT_EQ(all.at(family + "/culprit").verdict.status, Status::fail);
    return all.at(family + "/culprit").verdict;
  }
};

TEST_F(Isolation, ACrashCostsOneCaseAndKeepsTheSignalAndStderr) {
  const Verdict verdict = only_culprit_fails("trouble.crash");
  EXPECT_EQ(verdict.kind, FailureKind::crash);
  EXPECT_THAT(verdict.message, HasSubstr("signal 6"));
  EXPECT_THAT(verdict.message, HasSubstr("last words of the driver"));
}

TEST_F(Isolation, ACrashOnOneThreadCostsTheOthersNothing) {
  const std::string others = "trouble.stride/*/stride12";
  EXPECT_EQ(run("trouble.crash", {"--filter", others, "--jobs", "3", "--workers", "1"}).code, 1);
  const auto all = results();
  EXPECT_EQ(all.size(), 5);
  for (const auto& [name, result] : all) EXPECT_EQ(result.expected, name != "trouble.crash/culprit") << name;
}

TEST_F(Isolation, AKnownCrashRunsOnlyOnce) {
  const std::string baseline = file_with("trouble.crash/culprit,Crash\n");
  for (const char* jobs : {"1", "2"}) {
    std::filesystem::remove(folder / "crashes");
    EXPECT_EQ(run("trouble.crash", {"--baseline", baseline, "--jobs", jobs}).code, 0);
    EXPECT_EQ(results().size(), 3);
    EXPECT_THAT(results().at("trouble.crash/culprit").verdict.message, HasSubstr("last words of the driver"));
    EXPECT_EQ(text_of("crashes"), "x");
  }
}

TEST_F(Isolation, AKnownCrashIsStillJudgedByWhatItDoes) {
  const std::string baseline = file_with("trouble.chatter/culprit,Crash\ntrouble.hang/culprit,Crash\n");
  EXPECT_EQ(
      run("trouble.chatter/culprit", {"--filter", "trouble.hang/culprit", "--baseline", baseline, "--timeout", "1"})
          .code,
      1);
  const auto all = results();
  EXPECT_EQ(all.size(), 2);
  EXPECT_EQ(all.at("trouble.chatter/culprit").verdict.status, Status::pass);
  EXPECT_FALSE(all.at("trouble.chatter/culprit").expected);
  EXPECT_EQ(all.at("trouble.hang/culprit").verdict.kind, FailureKind::timeout);
}

TEST_F(Isolation, AKilledAgentCostsOneCase) {
  EXPECT_THAT(only_culprit_fails("trouble.killed").message, HasSubstr("signal 9"));
}

TEST_F(Isolation, AHungAgentCostsOneCase) {
  EXPECT_EQ(only_culprit_fails("trouble.hang", {"--timeout", "1"}).kind, FailureKind::timeout);
}

TEST_F(Isolation, ALostDeviceCostsOneCase) {
  EXPECT_EQ(only_culprit_fails("trouble.lost").kind, FailureKind::device_lost);
}

TEST_F(Isolation, ACrashThatDoesNotRecurIsUnattributed) {
  EXPECT_EQ(run("trouble.once").code, 1);
  const auto all = results();
  EXPECT_EQ(all.at("trouble.once/culprit").verdict.status, Status::pass);
  EXPECT_EQ(all.at("run.unattributed").verdict.status, Status::fail);
  EXPECT_THAT(all.at("run.unattributed").verdict.message, HasSubstr("trouble.once/culprit"));
}

TEST_F(Isolation, WhatADriverPrintsIsNotTakenForAResult) { EXPECT_EQ(run("trouble.chatter").code, 0); }

TEST_F(Isolation, OurOwnMistakesAreErrors) {
  EXPECT_EQ(run("trouble.mistake", {"--tier", "full", "--validate"}).code, 2);
  const auto all = results();
  EXPECT_EQ(all.at("trouble.mistake/none").verdict.status, Status::pass);
  for (const auto& [name, words] :
       Variables{{"bad_shader", "glslang rejects"}, {"misaligned_descriptor", "VUID-VkWriteDescriptorSet"}}) {
    EXPECT_EQ(all.at("trouble.mistake/" + name).verdict.status, Status::error);
    EXPECT_THAT(all.at("trouble.mistake/" + name).verdict.message, HasSubstr(words));
  }
}

TEST_F(Isolation, OurOwnCrashNamesItsCaseAndLeavesTheRunIncomplete) {
  expect_ending(run("trouble.own_crash"), 2, "coopcheck's own code, with trouble.own_crash/culprit in flight");
  EXPECT_THAT(text_of("results/run.json"), HasSubstr("\"complete\": false"));
}

TEST_F(Isolation, StrictMakesAWarningAFailure) {
  EXPECT_EQ(run("trouble.warning").code, 0);
  EXPECT_EQ(only_culprit_fails("trouble.warning", {"--strict"}).kind, FailureKind::mismatch);
}

TEST_F(Isolation, FailFastStopsAtTheFirstCrash) {
  // The schedule puts trouble.mismatch after trouble.crash.
  EXPECT_EQ(run("trouble.crash", {"--filter", "trouble.mismatch", "--fail-fast", "--jobs", "1"}).code, 1);
  EXPECT_EQ(results().size(), 2);
  const std::string log = text_of("results/results.jsonl");
  EXPECT_THAT(log.substr(log.rfind("\n{")), HasSubstr("trouble.crash/culprit"));
  EXPECT_FALSE(results().contains("trouble.crash/after"));
}

TEST_F(Isolation, ABaselineExcusesAFailureAndReportsAFix) {
  const std::string known = "trouble.mismatch/culprit,Fail\n";
  EXPECT_EQ(run("trouble.mismatch", {"--baseline", file_with(known)}).code, 0);
  const Finished fixed = run("trouble.mismatch", {"--baseline", file_with(known + "trouble.mismatch/after,Fail\n")});
  EXPECT_EQ(fixed.code, 1);
  EXPECT_THAT(fixed.out, HasSubstr("input:2"));
}

TEST_F(Isolation, GoogleTestModeFailsWithTheMessage) {
  const Finished finished = coopcheck({"--gtest_filter=trouble.mismatch/*"}, {{"COOPCHECK_DEVICE", "bundled"}});
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(finished.out, HasSubstr("out(0) differs"));
  EXPECT_THAT(finished.out, HasSubstr("[       OK ] trouble.mismatch/after"));
}

}  // namespace
}  // namespace coopcheck::isolation_test
