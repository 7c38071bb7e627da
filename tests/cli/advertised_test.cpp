// Devices that advertise too little, too much or nonsense, through the real binary.

#include "tests/support/troubled.hpp"

namespace coopcheck::advertised_test {
namespace {

using testing::HasSubstr;

std::string entry(const std::string& m, const std::string& n, const std::string& k, const std::string& more = "") {
  return R"({"AType": "f16", "BType": "f16", "CType": "f16", "ResultType": "f16", "MSize": )" + m + R"(, "NSize": )" +
         n + R"(, "KSize": )" + k + more + "}";
}

const std::string plain = entry("8", "8", "16");
const std::string per_element =
    R"("features": {"VkPhysicalDeviceCooperativeMatrix2FeaturesNV": {"cooperativeMatrixPerElementOperations": true}},)";

class Advertised : public Command {
 protected:
  [[nodiscard]] Finished run(const std::string& entries, const std::string& rest = "",
                             std::vector<std::string> more = {"--filter=query.*", "--filter=khr.mul_add"}) const {
    const std::string profile = "{" + rest + R"("subgroupSize": 32, "entries": [)" + entries + "]}";
    more.insert(more.begin(), {"run", "--device", "reference:" + file_with(profile, "gpu.json").string()});
    return coopcheck(more);
  }

  [[nodiscard]] std::vector<std::string> with_status(Status status) const {
    std::vector<std::string> names;
    for (const auto& [name, result] : results()) {
      if (result.verdict.status == status) names.push_back(name);
    }
    return names;
  }
};

TEST_F(Advertised, AMissingFeatureOfVulkanFailsAndSoDoesTheEntryThatNeedsIt) {
  for (const std::string missing :
       {R"(Vulkan12Features": {"vulkanMemoryModel)", R"(Vulkan13Features": {"computeFullSubgroups)"}) {
    const std::string feature = missing.substr(missing.rfind('"') + 1);
    expect_ending(run(plain, R"("features": {"VkPhysicalDevice)" + missing + R"(": false}},)"), 1,
                  "Vulkan 1.3 requires " + feature);
    EXPECT_THAT(results().at("query.entries/features").verdict.message,
                HasSubstr("no shader ran on the entry f16_f16_f16_f16_8x8x16: the device lacks " + feature));
  }
}

TEST_F(Advertised, NonsenseIsAFailureOfTheQueryGroupAndNoError) {
  for (const auto& [fault, words] : Variables{{"only_an_empty_entry", "the entry 0x0x0 is empty"},
                                              {"huge_entry", "a side is over 256"},
                                              {"subgroup_size_zero", "subgroupSize is 0"},
                                              {"float16_feature_missing", "lacks shaderFloat16"}}) {
    SCOPED_TRACE(fault);
    expect_ending(coopcheck({"run", "--device=reference:xe2", "--filter=!kernel.*"}, {{"COOPCHECK_FAULT", fault}}), 1,
                  words);
    EXPECT_THAT(with_status(Status::fail), testing::Each(testing::StartsWith("query.")));
  }
}

TEST_F(Advertised, AnOddShapeIsTestedAsWhatItIs) {
  expect_ending(run(plain + "," + entry("9", "12", "21"), "", {}), 0, "PASSED");
  EXPECT_THAT(with_status(Status::pass), testing::Contains(HasSubstr("khr.mul_add/f16_f16_f16_f16_9x12x21")));
}

TEST_F(Advertised, AShapeThatNoPointerSuitsIsOneFailure) {
  expect_ending(run(plain + "," + entry("3", "5", "7")), 1, "must be aligned to 6 bytes");
  EXPECT_THAT(with_status(Status::fail), testing::ElementsAre("query.entries/usable"));
}

TEST_F(Advertised, ASaturatingFloatEntryDrawsAWarningAndNoMultiply) {
  expect_ending(run(plain + "," + entry("8", "8", "16", R"(, "saturatingAccumulation": true)")), 0, "PASSED");
  EXPECT_THAT(results().at("query.entries/usable").verdict.warning, HasSubstr("no saturating multiply of floats"));
  EXPECT_THAT(with_status(Status::pass), testing::Not(testing::Contains(HasSubstr("_sat"))));
}

TEST_F(Advertised, ASubgroupSizeThatCannotBeRequiredIsGivenAsTheReason) {
  const std::string varying =
      R"("limits": {"minSubgroupSize": 16, "maxSubgroupSize": 32, "requiredSubgroupSizeStages": 0},)";
  expect_ending(run(plain, per_element + varying, {"--filter=nv2.per_element", "--filter=khr.mul_add"}), 0,
                "a way to require a subgroup size");
}

TEST_F(Advertised, TheLayersKnownFaultsAreIgnoredAndTheSummarySaysSo) {
  expect_ending(run(plain, per_element, {"--validate", "--filter=khr.mul_add"}), 0, "MaxDimension-10167");
  expect_ending(coopcheck({"run", "--device=reference", "--validate", "--filter=khr.signedness/s_convert_u16*",
                           "--filter=qcom.sub_array"}),
                0, "would hide it from the driver");
  EXPECT_THAT(with_status(Status::skipped),
              testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(testing::StartsWith("qcom."))));
}

TEST_F(Advertised, ARobustCaseSaysWhenItChecksOnlySurvival) {
  ASSERT_EQ(coopcheck({"run", "--device=reference:rdna3", "--filter=khr.*_robust"}).code, 0);
  std::map<bool, size_t> counts;
  for (const auto& [name, result] : results()) {
    const bool is_unjudged = name.find("/level1/") != std::string::npos && !name.ends_with("/inside");
    ++counts[is_unjudged];
    EXPECT_EQ(result.verdict.message.starts_with("only survival was checked"), is_unjudged) << name;
  }
  EXPECT_EQ(counts.size(), 2);
}

}  // namespace
}  // namespace coopcheck::advertised_test
