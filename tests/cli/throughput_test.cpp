#include <cmath>

#include "framework/files/capability_file.hpp"
#include "framework/model/rate.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::throughput_test {
namespace {

using testing::HasSubstr;
using testing::Not;

// The reference driver's clock is simulated, so none of this depends on the machine's speed.
class Throughput : public Command {
 protected:
  [[nodiscard]] Finished run(const std::string& out, const Variables& variables = {}) const {
    return coopcheck({"run", "--device", "reference:rdna3", "--filter", "query.*", "--throughput", "--out", out},
                     variables);
  }
  [[nodiscard]] CapabilityFile file_of(const std::string& out) const {
    return read_capability_file(folder / out / "capabilities/reference_rdna3.json");
  }
};

TEST_F(Throughput, EachEntryHasARateBesideAPlainShaders) {
  const Finished finished = run("results");
  ASSERT_EQ(finished.code, 0) << finished.out << finished.err;
  const CapabilityFile file = file_of("results");
  for (const Entry& entry : file.advertised.entries) {
    const Rate rate = rate_in(file.measured.at("throughput/" + name_of(entry))).value_or(Rate{});
    EXPECT_EQ(rate.unit, is_float(entry.result) ? "TFLOPS" : "TOPS");
    // A product is two operations in a microsecond. One timed turn is long enough, and runs beside two checked ones.
    constexpr double best = 2e-6 / 3;
    EXPECT_THAT(rate.median, testing::AllOf(testing::Gt(0.8 * best), testing::Lt(best))) << name_of(entry);
  }
  EXPECT_THAT(read_file(folder / "results/matrix.md"), HasSubstr(" times plain f32 at "));
  EXPECT_THAT(read_file(folder / "results/index.html"), HasSubstr("<meter value="));
}

TEST_F(Throughput, NoTierTimesAnything) {
  EXPECT_THAT(coopcheck({"list", "--device", "reference:rdna3", "--tier", "full"}).out, Not(HasSubstr("throughput.")));
}

TEST_F(Throughput, ASlowdownShowsInTheDiffAndFailsNothing) {
  ASSERT_EQ(run("old").code, 0);
  ASSERT_EQ(run("slow", {{"COOPCHECK_VARIATION", "slow_integer_multiplies"}}).code, 0);
  const Finished slower = coopcheck({"diff", "old", "slow"});
  EXPECT_EQ(slower.code, 0);
  EXPECT_THAT(slower.out, testing::ContainsRegex("Slowdowns \\([0-9]+\\):\n    throughput/s8_"));
  EXPECT_THAT(slower.out, Not(HasSubstr("throughput/f16_")));
  EXPECT_THAT(coopcheck({"diff", "slow", "old"}).out,
              testing::AllOf(HasSubstr("Speed-ups"), Not(HasSubstr("lowdown"))));
}

TEST_F(Throughput, AWrongResultFailsAndHasNoRate) {
  EXPECT_EQ(run("results", {{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:do_nothing"}}).code, 1);
  EXPECT_THAT(file_of("results").measured, testing::IsEmpty());
}

TEST_F(Throughput, AClockThatStandsStillGivesNoRateAndFailsNothing) {
  const Finished finished = coopcheck({"run", "--device", "reference:rdna3", "--filter", "throughput.plain/f32"},
                                      {{"COOPCHECK_MISBEHAVE", "vkGetQueryPoolResults:do_nothing"}});
  EXPECT_EQ(finished.code, 0) << finished.out;
  EXPECT_THAT(results().at("throughput.plain/f32").verdict.message, HasSubstr("clock did not move"));
}

TEST_F(Throughput, ATimedDispatchThatSkipsWorkFailsAndHasNoRate) {
  // The first dispatch is not timed, and the eighth is a sample.
  for (const char* planted : {"vkCmdDispatch:halve:8", "vkCmdPushConstants:halve:8"}) {
    for (const char* name : {"throughput.plain/f32", "throughput.matrix/f16_f16_f32_f32_16x16x16"}) {
      const Finished finished =
          coopcheck({"run", "--device", "reference:rdna3", "--filter", name}, {{"COOPCHECK_MISBEHAVE", planted}});
      EXPECT_EQ(finished.code, 1) << planted << finished.out << finished.err;
      EXPECT_EQ(results().at(name).verdict.kind, FailureKind::mismatch) << planted;
      EXPECT_THAT(file_of("results").measured, testing::IsEmpty()) << planted;
    }
  }
}

TEST_F(Throughput, AnAbsurdClockGivesNoRateAndFailsNothing) {
  for (const std::string action : {"shrink", "inflate"}) {
    const Finished finished = coopcheck({"run", "--device", "reference:rdna3", "--filter", "throughput.plain/f32"},
                                        {{"COOPCHECK_MISBEHAVE", "vkGetQueryPoolResults:" + action}});
    EXPECT_EQ(finished.code, 0) << finished.out;
    EXPECT_THAT(results().at("throughput.plain/f32").verdict.message, HasSubstr("clock showed"));
    EXPECT_THAT(file_of("results").measured, testing::IsEmpty()) << action;
  }
}

TEST(Rates, ARealClockThatIsOffByTwoDisagrees) {
  EXPECT_TRUE(clocks_agree(0.010, 0.0102, 0.011, false));
  EXPECT_TRUE(clocks_agree(0.010, -0.5, 3, false));
  for (const double seconds : {0.005, 0.020, -0.010, HUGE_VAL, std::nan("")}) {
    EXPECT_FALSE(clocks_agree(seconds, 0.0102, 0.011, false)) << seconds;
  }
}

TEST(Rates, TheSpreadIgnoresOutliersAndASlowdownMustExceedIt) {
  const Rate rate = rate_of({100, 1, 99, 102, 500, 100, 98, 101, 100}, "TOPS");
  EXPECT_EQ(text_of(rate), "100 TOPS +- 1");
  EXPECT_EQ(rate_in(text_of(rate)).value_or(Rate{}).spread, 1);
  for (const char* text : {"", "100", "0 TOPS +- 0", "1 TOPS +- 1; 2 TOPS +- 1"}) EXPECT_FALSE(rate_in(text)) << text;
  EXPECT_TRUE(is_slower({90, 8}, rate));
  EXPECT_FALSE(is_slower({90, 10}, rate));
  EXPECT_FALSE(is_slower({98, 0}, rate));
}

}  // namespace
}  // namespace coopcheck::throughput_test
