// The reference driver as a user of coopcheck meets it.

#include "framework/files/capability_file.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::reference_device_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::filesystem::path source_folder = COOPCHECK_SOURCE_FOLDER;

class ReferenceDevice : public Command {
 protected:
  [[nodiscard]] Finished run(const std::string& profile, const std::string& filter,
                             const Variables& variables = {}) const {
    return coopcheck({"run", "--device", "reference:" + profile, "--filter", filter}, variables);
  }

  // The name of a profile that is `all` with one change.
  template <class Change>
  [[nodiscard]] std::string profile_with(Change change) const {
    Capabilities profile = read_capability_file(source_folder / "reference/driver/profiles/all.json").advertised;
    change(profile);
    return file_with(capabilities_to_json(profile), "changed.json").string();
  }
};

TEST_F(ReferenceDevice, ListsTheCasesOfTheRealLavapipe) {
  const Finished real = coopcheck({"list", "--device", "bundled", "--tier", "full"});
  ASSERT_THAT(real.out, HasSubstr("khr.mul_add/"));
  EXPECT_TRUE(coopcheck({"list", "--device", "reference:lavapipe", "--tier", "full"}).out == real.out);
}

TEST_F(ReferenceDevice, AdvertisesWhatARecordedFileHolds) {
  const std::filesystem::path file = source_folder / "reports/devices/nvidia_h200.json";
  Capabilities recorded = read_capability_file(file).advertised;
  for (const auto& [profile, slug] : {std::pair(file.string(), "reference_nvidia_h200"), {"h200", "reference_h200"}}) {
    ASSERT_EQ(run(profile, "query.*").code, 0);
    const auto replayed = read_capability_file(folder / "results/capabilities" / (std::string(slug) + ".json"));
    EXPECT_EQ(replayed.advertised.identity.device_name, "Simulated NVIDIA H200");
    recorded.identity = replayed.advertised.identity;
    EXPECT_EQ(replayed.advertised, recorded);
  }
}

TEST_F(ReferenceDevice, EveryBuiltInProfileMeetsVulkansRequirements) {
  for (const char* const profile :
       {"all", "h200", "lavapipe", "rdna3", "rdna4", "xe2", "adreno840", "mali_g1", "radv_navi31", "radv_gfx1201",
        "nvk_turing", "nvk_blackwell", "anv_alchemist", "anv_battlemage", "anv_panther_lake"}) {
    const Finished finished = run(profile, "query.*");
    EXPECT_EQ(finished.code, 0) << profile << finished.out << finished.err;
  }
}

TEST_F(ReferenceDevice, ReportsSaySimulated) {
  EXPECT_THAT(run("rdna3", "query.limits").out, HasSubstr("[simulated]"));
  for (const char* const report : {"run.json", "matrix.md", "index.html", "capabilities/reference_rdna3.json"}) {
    EXPECT_THAT(read_file(folder / "results" / report), HasSubstr("simulated")) << report;
  }
}

TEST_F(ReferenceDevice, AProfileWithoutTheExtensionRunsNothing) {
  const std::string bare = profile_with([](Capabilities& profile) { profile = {.limits = profile.limits}; });
  const Finished finished = run(bare, "khr.*");
  EXPECT_EQ(finished.code, 77);
  EXPECT_THAT(results().at("khr.mul_add").verdict.message, HasSubstr("VK_KHR_cooperative_matrix"));
}

TEST_F(ReferenceDevice, ABadNameIsRefusedWithTheGoodOnes) {
  const auto refusal = [&](const std::string& profile, const Variables& variables) {
    const Finished finished = run(profile, "query.*", variables);
    EXPECT_EQ(finished.code, 2);
    return finished.err;
  };
  EXPECT_THAT(refusal("h2000", {}), AllOf(HasSubstr("unknown profile 'h2000'"), HasSubstr("adreno840, all, ")));
  EXPECT_THAT(refusal("all", {{"COOPCHECK_FAULT", "typo"}}),
              AllOf(HasSubstr("unknown fault 'typo'"), HasSubstr("query_overruns_short_array")));
  EXPECT_THAT(refusal("all", {{"COOPCHECK_VARIATION", "typo"}}),
              AllOf(HasSubstr("unknown variation 'typo'"), HasSubstr("entries_reversed")));
  EXPECT_THAT(refusal(file_with("{").string(), {}), HasSubstr("not valid JSON"));
}

TEST_F(ReferenceDevice, AnAbsurdProfileIsRefused) {
  const std::vector<std::pair<const char*, void (*)(Capabilities&)>> changes{
      {"subgroupSize is 0", [](Capabilities& profile) { profile.limits.subgroup_size = 0; }},
      {"needs a power of two", [](Capabilities& profile) { profile.limits.subgroup_size = 24; }},
      {"minSubgroupSize is 64", [](Capabilities& profile) { profile.limits.min_subgroup_size = 64; }},
      {"SharedMemorySize is 4294967295",
       [](Capabilities& profile) { profile.limits.max_compute_shared_memory_size = UINT32_MAX; }},
      {"of an entry is 1000000", [](Capabilities& profile) { profile.entries[0].k = 1000000; }},
      {"of an entry is 0", [](Capabilities& profile) { profile.properties2[0].entries[0].m = 0; }},
      {"extension's name is 300", [](Capabilities& profile) { profile.extensions.emplace_back(300, 'x'); }},
      {"but not that extension", [](Capabilities& profile) { profile.extensions.clear(); }}};
  for (const auto& [message, change] : changes) {
    const Finished finished = run(profile_with(change), "query.*");
    EXPECT_EQ(finished.code, 2) << message;
    EXPECT_THAT(finished.err, HasSubstr(message));
  }
}

TEST_F(ReferenceDevice, ACrashWhileListingFailsTheRun) {
  const Finished finished = run("all", "query.*", {{"COOPCHECK_FAULT", "query_crashes_when_filling"}});
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(finished.out, HasSubstr("while devices were being listed"));
}

TEST_F(ReferenceDevice, ADiagnosisMakesTheCaseAnError) {
  const std::string name = "khr.mul_add/f16_f16_f32_f32_16x16x16/row_row/structure";
  EXPECT_EQ(run("all", name, {{"COOPCHECK_SURVEY", "1"}}).code, 2);
  const Verdict verdict = results().at(name).verdict;
  EXPECT_EQ(verdict.status, Status::error);
  EXPECT_THAT(verdict.message, HasSubstr("coopcheck-survey"));
}

TEST_F(ReferenceDevice, TheValidationLayerIsSilentAboveIt) {
  const Finished finished = coopcheck({"run", "--device", "reference:h200", "--validate", "--shard", "1/40"});
  EXPECT_EQ(finished.code, 0) << finished.out;
  EXPECT_THAT(finished.out, Not(HasSubstr(" 0 passed")));
}

TEST_F(ReferenceDevice, NorDoTheOlderNvExtensionAndSplitBarriersUpsetIt) {
  const Finished finished =
      coopcheck({"run", "--device=reference", "--validate", "--filter=nv.mul_add", "--filter=khr.split_barrier"});
  EXPECT_EQ(finished.code, 0) << finished.out;
  EXPECT_THAT(finished.out, Not(HasSubstr(" 0 passed")));
}

TEST_F(ReferenceDevice, VulkaninfoListsIt) {
  Variables variables{{"VK_DRIVER_FILES", COOPCHECK_REFERENCE_MANIFEST}, {"COOPCHECK_PROFILE", "xe2"}};
  const Finished summary = run_program({COOPCHECK_VULKANINFO, "--summary"}, folder, variables);
  EXPECT_EQ(summary.code, 0) << summary.err;
  EXPECT_THAT(summary.out, AllOf(HasSubstr("Simulated Intel Xe2"), HasSubstr("coopcheck reference")));
  variables["COOPCHECK_PROFILE"] = "h200";
  const Finished details = run_program({COOPCHECK_VULKANINFO, "--show-formats"}, folder, variables);
  EXPECT_EQ(details.code, 0) << details.err;
  EXPECT_THAT(details.out, HasSubstr("cooperativeMatrixSupportedStages: count = 1"));
  EXPECT_THAT(details.out, testing::ContainsRegex("VK_KHR_vulkan_memory_model +: extension revision 3"));
  EXPECT_THAT(details.out, testing::ContainsRegex("VK_KHR_cooperative_matrix +: extension revision 2"));
}

}  // namespace
}  // namespace coopcheck::reference_device_test
