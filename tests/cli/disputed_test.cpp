#include "tests/support/misbehaving.hpp"

namespace coopcheck::disputed_test {
namespace {

using testing::HasSubstr;

class Disputed : public Misbehaving {
 protected:
  const std::string wide = "khr.stride_type/u64/*";
};

TEST_F(Disputed, AWrongResultIsDisputedWithBothReadingsUnlessStrict) {
  std::vector<std::string> command{"run", "--device=reference:lavapipe", "--tier=full", "--filter=" + wide};
  const Variables fault{{"COOPCHECK_FAULT", "wide_stride_takes_high_word"}};
  expect_ending(coopcheck(command, fault), 0, "Disputed, as the specification is unclear");
  for (const auto& [name, result] : results())
    EXPECT_THAT(result.verdict.message, testing::AllOf(HasSubstr("differ"), HasSubstr("; but Vulkan's")));

  command.emplace_back("--strict");
  expect_ending(coopcheck(command, fault), 1, "disputed: ");
  // As those of release 0.1.0 do, this baseline lists disputed cases.
  command.back() = "--baseline=" + file_with(read_file(folder / "results/baselines/reference_lavapipe.csv")).string();
  expect_ending(coopcheck(command, fault), 0, "Disputed, as the specification is unclear");
  expect_ending(coopcheck(command), 1, "this known failure now passes");
}

TEST_F(Disputed, SoAreARefusalAndACrashWhichCountAsNoLoss) {
  for (const auto& [action, kind] : Variables{{"fail", "refused"}, {"crash", "crash"}}) {
    const std::string planted = "vkCreateComputePipelines:" + action;
    EXPECT_EQ(run(planted, {"--tier=full", "--filter", wide, "--max-losses=1"}).code, 0);
    EXPECT_THAT(endings(), only("disputed"));
    EXPECT_EQ(run(planted, {"--tier=full", "--filter", wide, "--strict"}).code, 1);
    EXPECT_THAT(endings(), only(kind));
  }
}

TEST_F(Disputed, TheyAreNoProofThatAShaderRan) {
  expect_ending(run("vkCreateComputePipelines:fail",
                    {"--tier=full", "--filter", wide, "--filter", "khr.shared_neighbors/*/one_array/*"}),
                77, "no shader ran");
}

TEST_F(Disputed, TheyNeverCountAsPassedOrVerified) {
  for (const char* flag : {"--seed=0", "--compile-only"}) {
    const Finished finished = run("vkCreateComputePipelines:fail", {"--tier=full", "--filter", wide, flag});
    EXPECT_THAT(endings(), only("disputed"));
    EXPECT_THAT(finished.out, testing::ContainsRegex("matrix +not tested .[0-9]+ disputed, 0 of [0-9]+ rules checked"));
    EXPECT_THAT(finished.out, testing::ContainsRegex(" 0 passed, [0-9]+ disputed, 0 failed"));
    EXPECT_THAT(read_file(folder / "results/matrix.md"), testing::Not(HasSubstr("| verified")));
    EXPECT_THAT(read_file(folder / "results/junit.xml"), HasSubstr(R"(<skipped message="disputed: )"));
  }
}

TEST_F(Disputed, NarrowStridesAndVectorTilesAreNot) {
  for (const char* filter : {"khr.stride_type/u16/*", "khr.shared_neighbors/*/uvec4_arrays/*"}) {
    EXPECT_EQ(run("vkCreateComputePipelines:fail", {"--filter", filter}).code, 1);
    EXPECT_THAT(endings(), only("refused"));
  }
}

}  // namespace
}  // namespace coopcheck::disputed_test
