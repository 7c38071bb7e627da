#include "framework/select/selection.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/targets.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::selection_test {
namespace {

using testing::HasSubstr;

const Capabilities device = device_with({f16_entry, s8_entry, bf16_entry});

size_t families_in_tiers() {
  return std::ranges::count_if(all_families(), [](const Family* family) { return !family->traits.timed; });
}

std::set<std::string> names_in(Tier tier, const std::vector<std::string>& filters = {}) {
  std::set<std::string> names;
  for (const Case& each : Selection(tier, filters).cases_for(device)) {
    EXPECT_TRUE(names.insert(each.name).second) << each.name << " names two cases";
  }
  return names;
}

TEST(Selection, NamesAreWellFormedAndQuickIsAPartOfFullThatTouchesEveryFamily) {
  const std::set<std::string> full = names_in(Tier::full);
  for (const std::string& name : full) {
    ASSERT_LE(name.size(), 100) << name;
    ASSERT_EQ(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_/", name.find('.') + 1), std::string::npos)
        << name;
  }
  const std::set<std::string> quick = names_in(Tier::quick);
  EXPECT_TRUE(std::ranges::includes(full, quick));
  EXPECT_LT(quick.size(), full.size());
  std::set<std::string_view> families;
  for (const std::string& name : quick) families.insert(family_of(name));
  EXPECT_EQ(families.size(), families_in_tiers());
}

TEST(Selection, QuickCoversEveryPairOfPipelineParameters) {
  const std::set<std::string> quick = names_in(Tier::quick, {"khr.load_padded"});
  for (const MatrixType& type : matrix_types(device)) {
    for (const char* other : {"row/*", "col/*", "*/buffer/*", "*/address/*", "*/shared/*"}) {
      const std::string glob = "khr.load_padded/" + name_of(type) + "/" + other;
      EXPECT_TRUE(std::ranges::any_of(quick, [&](const auto& name) { return os::glob_matches(glob, name); })) << glob;
    }
  }
}

TEST(Selection, TheOrderOfADevicesEntriesChangesNoCase) {
  const auto names_of = [](std::vector<Entry> entries) {
    Capabilities listed = device_with(entries);
    listed.flexible_entries = std::move(entries);
    std::vector<std::string> names;
    for (const Case& each : Selection(Tier::full, {}).cases_for(listed)) names.push_back(each.name);
    std::ranges::sort(names);
    return names;
  };
  EXPECT_TRUE(names_of({f16_entry, s8_entry, bf16_entry}) == names_of({bf16_entry, s8_entry, f16_entry}));
}

TEST(Selection, AnExactNameSelectsFromEitherTierAndAnExclusionWins) {
  const std::string name = "khr.load_padded/f16_a_16x32/row/buffer/farther_stride";
  EXPECT_EQ(names_in(Tier::quick, {name}), std::set{name});
  EXPECT_TRUE(names_in(Tier::quick, {name + "*"}).empty());
  EXPECT_TRUE(names_in(Tier::full, {name, "!khr.load_padded"}).empty());
}

TEST(Selection, ADeviceWithoutTheExtensionHasOneUnsupportedResultForEachFamily) {
  const std::vector<Case> cases = Selection(Tier::full, {}).cases_for({});
  ASSERT_EQ(cases.size(), families_in_tiers());
  for (const Case& each : cases) EXPECT_THAT(each.unsupported, HasSubstr("cooperative_matrix")) << each.name;
}

std::vector<std::string> slugs(const std::string& selector, const std::vector<ListedDevice>& installed) {
  const Lister lister = [&](const DriverSource& source) {
    return Listing{source == DriverSource{} ? installed : std::vector<ListedDevice>{{device}}};
  };
  std::vector<std::string> notes;
  std::vector<std::string> found;
  for (const Target& target : resolve_targets({.devices = {selector}}, lister, notes)) found.push_back(target.slug);
  return found;
}

ListedDevice named(const char* name) { return {{.identity = {.device_name = name, .api_version = 1}}}; }

TEST(Targets, SlugsDropVersionsAndTellIdenticalCardsApart) {
  EXPECT_THAT(slugs("all", {named("llvmpipe (LLVM 23.1.1, 256 bits)"), named("RX 7900 (RADV NAVI31)"),
                            named("RX 7900 (RADV NAVI31)"), named("../\xff")}),
              testing::ElementsAre("llvmpipe", "rx_7900_radv_navi31", "rx_7900_radv_navi31_2", "device"));
}

TEST(Targets, AnAmbiguousNameIsRefused) {
  const std::vector cards{named("Acme 4090"), named("Acme 5090")};
  EXPECT_THAT(refusal_of([&] { slugs("acme", cards); }), HasSubstr("more than one"));
  EXPECT_THAT(slugs("5090", cards), testing::ElementsAre("acme_5090"));
  EXPECT_THAT(slugs("0", cards), testing::ElementsAre("acme_4090"));
}

TEST(Targets, UnattendedAutoLetsNothingStandInForAGpu) {
  const auto of_type = [](ListedDevice listed, DeviceType type) {
    listed.capabilities.identity.device_type = type;
    return listed;
  };
  const ListedDevice lost = of_type(named("Lost"), DeviceType::discrete_gpu);
  const std::array signs{"CI", "CTEST_INTERACTIVE_DEBUG_MODE", "DASHBOARD_TEST_FROM_CTEST"};
  for (const char* sign : signs) os::set_environment(sign, std::nullopt);
  EXPECT_EQ(slugs("auto", {lost}).front(), "lavapipe");
  for (const char* sign : signs) {
    os::set_environment(sign, "1");
    EXPECT_THAT(refusal_of([&] { slugs("auto", {lost}); }), HasSubstr("lost: Lost"));
    EXPECT_THAT(refusal_of([&] { slugs("auto", {lost, of_type({device}, DeviceType::cpu)}); }), HasSubstr("no GPU"));
    EXPECT_EQ(slugs("auto", {lost, of_type({device}, DeviceType::integrated_gpu)}).size(), 2);
    EXPECT_EQ(slugs("auto", {of_type(lost, DeviceType::cpu)}).front(), "lavapipe");
    EXPECT_EQ(slugs("auto", {}).front(), "lavapipe");
    EXPECT_EQ(slugs("bundled", {lost}).front(), "lavapipe");
    os::set_environment(sign, std::nullopt);
  }
}

TEST(Targets, AutoFallsBackOnlyIfNoDriverHasMatricesOrCrashed) {
  ListedDevice plain = named("Plain");
  EXPECT_EQ(slugs("auto", {plain}).front(), "lavapipe");
  EXPECT_THAT(slugs("auto", {plain, {device}}), testing::ElementsAre("plain", "device"));
  plain.crash = failure(FailureKind::crash, "");
  EXPECT_THAT(slugs("auto", {plain}), testing::ElementsAre("plain"));
}

}  // namespace
}  // namespace coopcheck::selection_test
