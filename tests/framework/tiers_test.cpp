#include "framework/files/capability_file.hpp"
#include "framework/select/selection.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::tiers_test {
namespace {

using testing::Each;
using testing::EndsWith;
using testing::IsEmpty;
using testing::Not;

const std::filesystem::path devices = COOPCHECK_RECORDED_DEVICES;

Capabilities gpu() { return read_capability_file(devices / "nvidia_h200.json").advertised; }
Capabilities software() { return read_capability_file(devices / "lavapipe.json").advertised; }

std::set<std::string> names_in(Tier tier, const Capabilities& device, const std::string& filter) {
  std::set<std::string> names;
  for (const Case& each : Selection(tier, {filter}).cases_for(device)) names.insert(each.name);
  return names;
}

std::set<std::string> values_of(const std::vector<Case>& cases, std::string_view keys) {
  std::set<std::string> values;
  for (const Case& each : cases) {
    for (const Param& param : each.params) {
      if (fits_any(keys, param.key)) values.insert(std::string(each.family->name) + " " + param.text);
    }
  }
  return values;
}

TEST(Tiers, TheFullTierKeepsEachEntryTypeAndMultipleOfEachFamily) {
  constexpr std::string_view keys = "entry|matrix|granule|multiple";
  for (const Capabilities& device : {gpu(), software()}) {
    std::set<std::string> sampled;
    for (const Family* family : all_families()) {
      if (!family->traits.timed) sampled.merge(values_of(family->cases(device), keys));
    }
    EXPECT_EQ(values_of(Selection(Tier::full, {}).cases_for(device), keys), sampled);
  }
}

TEST(Tiers, ACaseThatCostsTooMuchStillRunsByNameOrByAFilterThatFindsNothingElse) {
  const std::string name = "nv2.per_element/u8_b/32x16/x4x4/coordinates";
  EXPECT_THAT(names_in(Tier::full, gpu(), "nv2.per_element"), Not(testing::Contains(name)));
  EXPECT_THAT(names_in(Tier::full, gpu(), "nv2.per_element/u8_b/*"), Not(testing::Contains(name)));
  EXPECT_EQ(names_in(Tier::full, gpu(), "nv2.per_element/u8_b/32x16/x4x4/*"), std::set{name});
  EXPECT_EQ(names_in(Tier::full, gpu(), name), std::set{name});
  EXPECT_EQ(names_in(Tier::quick, gpu(), name), std::set{name});
}

TEST(Tiers, SoDoesOneThatTheQuickTierPassedOver) {
  const std::string glob = "khr.mul_add/f16_f16_f16_f16_8x8x8/row_row/";
  EXPECT_THAT(names_in(Tier::quick, software(), "khr.mul_add"), Each(Not(testing::StartsWith(glob))));
  EXPECT_EQ(names_in(Tier::quick, software(), glob + "*").size(), 3);
}

TEST(Tiers, OnlyTheQuickTierOfASoftwareDeviceBringsLeanShaders) {
  const std::set<std::string> quick = names_in(Tier::quick, software(), "khr.values");
  EXPECT_THAT(quick, Each(EndsWith("/lean")));
  EXPECT_EQ(names_in(Tier::full, software(), "khr.values/*/lean"), quick);
  EXPECT_GT(names_in(Tier::full, software(), "khr.values").size(), 2 * quick.size());
  EXPECT_THAT(names_in(Tier::full, gpu(), "khr.values/*/lean"), IsEmpty());
}

TEST(Tiers, ALeanNameRunsOnAGpuAndIsAnotherShader) {
  const std::string name = "khr.values/array_copy/f16_a_16x16";
  const std::optional<Case> usual = case_named(gpu(), name);
  const std::optional<Case> lean = case_named(gpu(), name + "/lean");
  EXPECT_TRUE(usual && !usual->pipeline->defines.contains("LEAN"));
  EXPECT_TRUE(lean && lean->pipeline->defines.contains("LEAN"));
}

}  // namespace
}  // namespace coopcheck::tiers_test
