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

// With subgroups of 32, these hold 32 KiB and 2 KiB for each invocation.
TEST_F(Disputed, OfALargeArrayOnlyTheRefusalIs) {
  const auto status_of = [&](const std::string& size, const std::string& action, const char* flag = "--seed=0") {
    const std::string name = "khr.size/" + size + "/looped/f16_f16_f32_f32_16x16x16";
    std::ignore =
        coopcheck({"run", "--device=reference:h200", "--filter", name, flag}, {{"COOPCHECK_MISBEHAVE", action}});
    return results().at(name).verdict.status;
  };
  EXPECT_EQ(status_of("array32x32", "vkCreateComputePipelines:fail"), Status::disputed);
  EXPECT_EQ(status_of("array32x32", "vkCreateComputePipelines:fail", "--strict"), Status::fail);
  EXPECT_EQ(status_of("array32x32", "vkCreateComputePipelines:crash"), Status::fail);
  EXPECT_EQ(status_of("array32x32", "vkCmdDispatch:do_nothing"), Status::fail);
  EXPECT_EQ(status_of("array8x8", "vkCreateComputePipelines:fail"), Status::fail);
}

TEST_F(Disputed, FuzzCountsSuchARefusalAndFindsNothingInIt) {
  // NVIDIA's driver refuses this program, which is the smallest that it is known to.
  const std::string name = "khr.generated/u8_u8_u32_u32_16x16x32/array256_4/c5290921";
  const Finished finished = coopcheck({"fuzz", "--device=reference:h200", "--reduce", name, "--count=2", "--jobs=1"},
                                      {{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:fail:1"}});
  expect_ending(finished, 0, "1 disputed");
}

TEST_F(Disputed, NarrowStridesAndVectorTilesAreNot) {
  for (const char* filter : {"khr.stride_type/u16/*", "khr.shared_neighbors/*/uvec4_arrays/*"}) {
    EXPECT_EQ(run("vkCreateComputePipelines:fail", {"--filter", filter}).code, 1);
    EXPECT_THAT(endings(), only("refused"));
  }
}

}  // namespace
}  // namespace coopcheck::disputed_test
