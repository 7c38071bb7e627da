#include <gmock/gmock.h>

#include "framework/files/profile_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/cap.hpp"
#include "framework/model/citation.hpp"
#include "framework/model/testable.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::rules_test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Rules, EachIsCompleteAndHasAnIdOfItsOwn) {
  for (const Rule& rule : all_rules()) {
    EXPECT_EQ(rule_named(rule.id), &rule) << rule.id;
    EXPECT_THAT(std::string(rule.id), testing::MatchesRegex("[a-z0-9_]+(\\.[a-z0-9_]+)+"));
    EXPECT_TRUE(rule.extension.starts_with("VK_") && !rule.place.empty() && rule.text.ends_with('.')) << rule.id;
  }
}

TEST(Rules, EachIsCitedOrHasAReasonButNotBoth) {
  std::string neither;
  for (const Rule& rule : all_rules()) {
    const bool is_cited = !families_citing(rule).empty();
    EXPECT_FALSE(is_cited && !rule.untested.empty()) << rule.id;
    if (!is_cited && rule.untested.empty()) neither.append(" ").append(rule.id);
  }
  EXPECT_EQ(neither, "");
}

TEST(Rules, EveryCitedIdExists) {
  for (const Family* family : all_families()) {
    EXPECT_THAT(citations_of(*family), testing::Not(IsEmpty())) << family->name;
    for (const Citation& citation : citations_of(*family)) {
      EXPECT_NE(rule_named(citation.id), nullptr) << family->name << " cites " << citation.id;
    }
  }
}

// A misspelt key or value would otherwise credit a rule that no case checks.
TEST(Rules, EveryCaseHasARuleAndEveryCitationACase) {
  Capabilities device = read_profile_file(COOPCHECK_RICHEST_PROFILE);
  device.identity.api_version = vulkan_1_3;
  for (const Family* family : all_families()) {
    const std::vector<Case> cases = family->cases(device);
    const auto uncited = std::ranges::find_if(cases, [](const Case& test) { return rules_of(test).empty(); });
    if (uncited != cases.end()) ADD_FAILURE() << uncited->name << " cites no rule";
    for (const Citation& citation : citations_of(*family)) {
      EXPECT_TRUE(std::ranges::any_of(cases, [&](const Case& test) { return citation.covers(test.params); }))
          << family->name << " has no case for " << citation.id << "[" << citation.conditions << "]";
    }
  }
}

TEST(Rules, ConditionsReadTheParameters) {
  const Params params{{"entry", "s8_s8_s32_s32_8x8x8_sat"}, {"form", "loop"}};
  for (const char* met : {"", "form=loop", "form=copy|loop", "entry=s*|u*", "entry=*_sat*,form!=copy", "form=*"}) {
    EXPECT_TRUE((Citation{"", met}.covers(params))) << met;
  }
  for (const char* unmet : {"form=loo", "form=*x*", "form!=l*", "entry=s*,form=copy", "type=*", "type!=f16"}) {
    EXPECT_FALSE((Citation{"", unmet}.covers(params))) << unmet;
  }
}

TEST(Rules, AStoredResultHasThoseOfItsCase) {
  for (const auto& [entry, rule] :
       {std::pair{"s8_s8_s32_s32_8x8x8_sat", "khr.mul_add.saturate"}, {"s8_s8_s32_s32_8x8x8", "khr.mul_add.wrap"}}) {
    Result result{.params = {{"entry", entry}}};
    describe_case(result, *family_named("khr.mul_add_overflow"));
    EXPECT_THAT(result.rules, ElementsAre(rule));
    EXPECT_EQ(name_of(result.entry.value_or(Entry{})), entry);
  }
}

TEST(Rules, AFailureGivesThePlaceOfTheFirstAndMarksPolicy) {
  const Rule* const bounds = rule_named("khr.mul_add.float_bounds");
  EXPECT_EQ(cited({rule_named("khr.query.feature"), bounds, rule_named("nv2.flexible")}),
            "khr.query.feature (Vulkan, Feature Requirements); also khr.mul_add.float_bounds (policy), nv2.flexible");
  EXPECT_THAT(cited({bounds}), testing::StartsWith("khr.mul_add.float_bounds (coopcheck's policy; see Vulkan"));
}

TEST(Rules, OneAppliesByExtensionFeaturesAndEntries) {
  Capabilities device = device_with({f16_entry});
  const auto applies = [&](std::string_view id) { return applies_to(*rule_named(id), device); };
  EXPECT_TRUE(applies("khr.arithmetic.float") && applies("nv2.reduce.lines"));
  EXPECT_FALSE(applies("khr.mul_add.wrap") || applies("nv.vector"));
  device.entries = {{8, 8, 8, Component::s8, Component::s8, Component::s32, Component::s32}};
  device.features = device.features.without({Feature::nv2_reductions});
  EXPECT_TRUE(applies("khr.mul_add.wrap"));
  EXPECT_FALSE(applies("khr.arithmetic.float") || applies("khr.mul_add.saturate") || applies("nv2.reduce.lines"));
  device.entries[0].saturating = true;
  EXPECT_TRUE(applies("khr.mul_add.saturate"));
}

TEST(Caps, EachNamesRealFamiliesAndShowsAllOfItsNumbers) {
  ASSERT_THAT(all_caps(), testing::Not(IsEmpty()));
  for (const Cap* cap : all_caps()) {
    ASSERT_EQ(std::ranges::count(cap->pattern, '{'), std::ssize(cap->numbers)) << cap->pattern;
    EXPECT_FALSE(cap->reason.empty()) << cap->pattern;
    for (const std::string_view pattern : split(cap->families, '|')) {
      EXPECT_TRUE(std::ranges::any_of(all_families(), [&](const Family* x) { return fits_any(pattern, x->name); }))
          << pattern;
    }
  }
}

}  // namespace
}  // namespace coopcheck::rules_test
