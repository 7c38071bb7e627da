#include "cli/fuzz/campaign.hpp"

#include <gmock/gmock.h>

#include "cases/generated/contents.hpp"
#include "tests/support/varied_device.hpp"

namespace coopcheck::generator {
namespace {

using testing::ElementsAre;

// Stands in for a driver with two faults. Each program takes it a second.
class FaultyDriver : public testing::Test {
 protected:
  static Verdict verdict_on(const Case& test) {
    const std::string& text = test.pipeline->defines.at("PROGRAM");
    const auto has = [&](std::string_view code) { return text.find(code) != std::string::npos; };
    if (has("coopMatMulAdd") && has("uniform_")) return failure(FailureKind::crash, "signal 11");
    return has("switch") ? mismatch("wrong") : Verdict{};
  }

  CampaignResult explored(Campaign campaign) {
    campaign.kinds = {Kind::plain};
    campaign.elapsed_seconds = [&] { return seconds; };
    campaign.run_workers = [&](const Worker& worker, const std::function<bool()>& wants_to_stop) {
      worker([&](const Case& test) -> std::optional<Verdict> {
        if (wants_to_stop()) return std::nullopt;
        ++seconds;
        return driver(test);
      });
    };
    return explore(device, campaign);
  }

  Capabilities device = varied_device();
  std::function<Verdict(const Case&)> driver = verdict_on;
  double seconds = 0;
};

TEST_F(FaultyDriver, FailuresShrinkToTheirTriggersAndGroup) {
  const CampaignResult result = explored({.count = 60, .seconds = 1e9});
  EXPECT_EQ(result.programs, 60);
  std::map<FailureKind, std::vector<std::set<std::string>>> constructs;
  size_t failures = 0;
  for (const Finding& finding : result.findings) {
    EXPECT_TRUE(finding.minimal);
    failures += finding.reduced_from.size() + finding.alike.size();
    EXPECT_LE(finding.causes[0].constructs.size(), 4);
    constructs[finding.verdict.kind].push_back(finding.causes[0].constructs);
    const Case test = case_of(device, finding.reduced);
    EXPECT_EQ(verdict_on(test).kind, finding.verdict.kind);
    EXPECT_TRUE(program_named(device, test.name)) << test.name;
  }
  EXPECT_GT(failures, 5 * result.findings.size());
  EXPECT_THAT(constructs[FailureKind::mismatch], ElementsAre(ElementsAre("switch")));
  // The uniform may sit in some other construct, which then has to stay.
  EXPECT_THAT(constructs[FailureKind::crash], testing::Contains(ElementsAre("multiply-add", "uniform buffer")));
}

TEST_F(FaultyDriver, OnlyAFindingThatAKnownCauseCoversIsKnown) {
  const std::optional<Cause> known = cause_in("cause:  mismatch | short|switch", "file:1");
  ASSERT_TRUE(known);
  const CampaignResult result = explored({.known = {known.value_or(Cause{})}, .count = 60, .seconds = 1e9});
  EXPECT_GT(result.findings.size(), 1);
  for (const Finding& finding : result.findings) {
    EXPECT_EQ(finding.is_known, finding.verdict.kind == FailureKind::mismatch);
    EXPECT_EQ(cause_in(line_of(finding.causes[0]), ""), finding.causes[0]);
  }
}

TEST_F(FaultyDriver, PlainMovesExcuseOnlyThemselvesAndOnlyWhileMostProgramsPass) {
  const auto known_findings = [&] {
    const CampaignResult result = explored({.known = {{"mismatch"}}, .count = 12, .seconds = 1e9});
    EXPECT_FALSE(result.findings.empty());
    return std::ranges::count_if(result.findings, &Finding::is_known);
  };
  EXPECT_EQ(known_findings(), 0) << "the mismatch needs a switch";
  const auto has_first_seed = [](const Case& test) { return test.name.find("/seed0/") != std::string::npos; };
  driver = [&](const Case& test) { return has_first_seed(test) ? mismatch("wrong") : Verdict{}; };
  EXPECT_EQ(known_findings(), 1);
  driver = [&](const Case& test) { return has_first_seed(test) ? Verdict{} : mismatch("wrong"); };
  EXPECT_EQ(known_findings(), 0);
}

TEST_F(FaultyDriver, NothingIsKnownIfNothingPassed) {
  driver = [](const Case&) { return failure(FailureKind::timeout, "hung"); };
  const Finding first = explored({.seconds = 1}).findings.at(0);
  seconds = 0;
  const CampaignResult result = explored({.known = first.causes, .seconds = 1});
  EXPECT_FALSE(result.findings.at(0).is_known);
  EXPECT_TRUE(result.excuses_refused);
}

TEST(Cause, ALongOneDoesNotCoverAShortOne) {
  const Cause vague{"mismatch", true, {"uniform buffer"}};
  const Cause sharp{"mismatch", false, {"scale", "uniform buffer"}};
  EXPECT_FALSE(covers(vague, sharp));
  EXPECT_TRUE(covers({"mismatch", false, {"run-time value"}}, sharp));
  EXPECT_FALSE(covers({"refused", false, {"scale"}}, sharp));
}

TEST(Cause, RefusalsOfLargeArraysAreOneButTheirMismatchesAreNot) {
  const Capabilities device = varied_device();
  const auto cause = [&](uint64_t seed, const char* symptom) {
    return cause_of(program_from_seed(device, device.entries.front(), seed, {Kind::array, 64}), symptom,
                    [](const NamedProgram& /*other*/) { return std::optional(true); });
  };
  EXPECT_EQ(line_of(cause(1, "refused")), "cause: refused | short | large array");
  EXPECT_EQ(cause(1, "refused"), cause(2, "refused"));
  EXPECT_GT(cause(1, "mismatch").constructs.size(), 1);
}

TEST_F(FaultyDriver, KnownFaultsLeaveMostOfTheTimeForNewPrograms) {
  const CampaignResult result = explored({.seconds = 600});
  EXPECT_GT(result.programs, 300);
  EXPECT_LE(seconds, 600);
}

TEST_F(FaultyDriver, AFailureIsReportedEvenWithNoTimeToReduceIt) {
  const CampaignResult result = explored({.seconds = 10});
  ASSERT_FALSE(result.findings.empty());
  EXPECT_FALSE(result.findings[0].minimal);
}

}  // namespace
}  // namespace coopcheck::generator
