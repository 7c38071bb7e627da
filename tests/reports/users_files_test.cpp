// Profiles, --expect files and lists as users write them, through the real binary.

#include "framework/files/capability_file.hpp"
#include "framework/files/run_file.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::users_files_test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string shapes = R"({"subgroupSize": 32, "entries": [
  {"MSize": 8, "NSize": 8, "KSize": 16, "AType": 0, "BType": "FLOAT16", "CType": "f32",
   "ResultType": "VK_COMPONENT_TYPE_FLOAT32_NV", "saturatingAccumulation": 0, "scope": 3}]})";
const std::string multiply = "khr.mul_add/f16_f16_f32_f32_8x8x16/row_row/structure";

class UsersFiles : public Command {
 protected:
  [[nodiscard]] Finished run(const std::string& profile, std::vector<std::string> more = {},
                             const Variables& variables = {}) const {
    const std::string file = file_with(profile, "gpu.json");
    more.insert(more.begin(), {"run", "--device", "reference:" + file, "--filter", "query.*"});
    if (std::ranges::count(more, "--filter") == 1) more.insert(more.end(), {"--filter", multiply});
    return coopcheck(more, variables);
  }

  static void expect_ending(const Finished& finished, int code, const testing::Matcher<std::string>& words) {
    EXPECT_EQ(finished.code, code) << finished.out << finished.err;
    EXPECT_THAT(finished.out + finished.err, words);
  }

  [[nodiscard]] std::string written(const char* part, const char* extension) const {
    return "results/" + (part + ('/' + read_run_file(folder / "results/run.json").record.devices.at(0).slug)) +
           extension;
  }
};

TEST_F(UsersFiles, ShapesAndASubgroupSizeAreAProfile) {
  expect_ending(run(shapes), 0, HasSubstr("PASSED"));
  EXPECT_EQ(results().at(multiply).verdict.status, Status::pass);
}

TEST_F(UsersFiles, TheManualsProfilesRunShaders) {
  const std::string manual = read_file(COOPCHECK_TEST_FOLDER "/../../docs/formats.md");
  size_t examples = 0;
  for (size_t at = 0; (at = manual.find("```json\n", at)) != std::string::npos;) {
    at += 8;
    const std::string example = manual.substr(at, manual.find("```", at) - at);
    if (example.find("\"entries\"") == std::string::npos) continue;
    ++examples;
    expect_ending(run(example, {"--filter", "khr.mul_add/*/row_row/structure", "--expect", "gpu.json"}), 0,
                  HasSubstr("PASSED"));
  }
  EXPECT_EQ(examples, 2);
}

TEST_F(UsersFiles, WhatDevicesPrintsIsAProfile) {
  const std::string printed = coopcheck({"devices", "--json", "--device", "reference:xe2"}).out;
  std::string wide = "\xff\xfe";  // As PowerShell saves it.
  for (const char c : printed) wide.append({c, '\0'});
  for (const std::string& saved : {printed, wide}) {
    EXPECT_EQ(coopcheck({"devices", "--json", "--device", "reference:" + file_with(saved).string()}).out, printed);
  }
  const Finished two = coopcheck({"devices", "--json", "--device", "reference:xe2", "--device", "reference:rdna3"});
  expect_ending(run(two.out), 2, HasSubstr("must be one device"));
}

TEST_F(UsersFiles, AllOfAProfilesProblemsComeAtOnce) {
  const std::string profile = R"({"limits": {"subgroupSize": 24, "maxComputeSharedMemorySize": "much"}, "Features": {},
    "entries": [{"MSize": 8, "KSize": 999, "AType": "half", "BType": 0, "CType": 1, "ResultType": 1}, 7]})";
  expect_ending(run(profile), 2,
                AllOf(HasSubstr("subgroupSize is 24"), HasSubstr("maxComputeSharedMemorySize must be a whole number"),
                      HasSubstr("Features is not a key; write \"features\""), HasSubstr("entries[0].NSize is missing"),
                      HasSubstr("of an entry is 999"), HasSubstr("entries[0].AType has the unknown value \"half\""),
                      HasSubstr("entries[1] must be an object"), testing::Not(HasSubstr("entries[1]."))));
}

TEST_F(UsersFiles, VulkaninfosJsonIsNamedAsSuch) {
  const std::string text = R"({"capabilities": {"device": {}}, "profiles": {"VP_gpu": {"version": 1}}})";
  const auto words = AllOf(HasSubstr("vulkaninfo"), HasSubstr("no list of matrices"), HasSubstr("devices --json"));
  expect_ending(run(text), 2, words);
  expect_ending(run(shapes, {"--expect", file_with(text)}), 2, words);
}

TEST_F(UsersFiles, AnUnknownKeyOfAnExpectFileIsAnError) {
  for (const auto& [advertised, key] : std::map<std::string, std::string>{
           {R"("Entries": [])", "advertised.Entries"},
           {R"("shapes": [])", "advertised.shapes"},
           {R"("features": {"cooperativeMatrix": true})", "features.cooperativeMatrix"},
           {R"("features": {"VkPhysicalDeviceFeatures": {"shaderInt128": true}})", "Features.shaderInt128"}}) {
    const std::string text = R"({"format_version": 1, "advertised": {)" + advertised + "}}";
    expect_ending(run(shapes, {"--expect", file_with(text)}), 2, HasSubstr(key + " is not a key"));
  }
}

TEST_F(UsersFiles, TextsThatAreNotUtf8StopNothing) {
  const Variables variation{{"COOPCHECK_VARIATION", "texts_not_utf8"}};
  expect_ending(run(shapes, {}, variation), 0, HasSubstr("\\xff"));
  std::filesystem::rename(folder / written("capabilities", ".json"), folder / "device.json");
  for (const char* out : {"again", "again"}) {
    expect_ending(run(shapes, {"--expect", "device.json", "--out", out, "--resume"}, variation), 0,
                  HasSubstr("PASSED"));
  }
  EXPECT_EQ(coopcheck({"diff", "results", "again"}).code, 0);
  EXPECT_EQ(coopcheck({"report", "again", "--out", "merged"}).code, 0);
}

TEST_F(UsersFiles, ABaselineLineInCapitalsCounts) {
  const std::string known =
      file_with("KHR.MUL_ADD/F16_F16_F32_F32_8X8X16/ROW_ROW/STRUCTURE,FAIL\ndEQP.a,Fail\ndEQP.A,Fail\n");
  expect_ending(run(shapes, {"--baseline", known}), 1, HasSubstr("this known failure now passes"));
}

TEST_F(UsersFiles, ListsAreRepeatableAndMayBeShared) {
  const std::string shared = file_with("spec@some test,with more\nanother one\n^query\\.features\n", "shared");
  const std::string own = file_with("^query\\.limits\n", "own");
  ASSERT_EQ(run(shapes, {"--skips", shared, "--skips", own, "--flakes", shared, "--flakes", own}).code, 0);
  const RunRecord record = read_run_file(folder / "results/run.json").record;
  EXPECT_THAT(record.options.skips, ElementsAre(shared, own));
  EXPECT_THAT(record.notes, ElementsAre(AllOf(HasSubstr("shared:1: "), HasSubstr("another suite, like 1 more"))));
  std::set<std::string> causes;
  for (const auto& [name, result] : results()) {
    if (result.verdict.status == Status::skipped) causes.insert(result.verdict.message);
  }
  EXPECT_THAT(causes, ElementsAre("skipped by " + own + ":1", "skipped by " + shared + ":3"));
  for (const char* line : {"khr.mul_add,Crash", "^khr\\.mul_add  # hangs", "\"khr.mul_add\""}) {
    expect_ending(run(shapes, {"--skips", file_with(line)}), 2, HasSubstr("input:1: "));
  }
}

TEST_F(UsersFiles, AFlakeListOrLineCoversACrash) {
  const std::string name = "khr.operand_source/multiply_count/uniform_buffer/f16_f16_f16_f16_8x8x8";
  const std::vector<std::string> command{"run", "--device", "reference:lavapipe", "--filter", name};
  const Variables fault{{"COOPCHECK_FAULT", "uniform_loop_count_crashes"}};
  expect_ending(coopcheck(command, fault), 1, HasSubstr("crash"));
  for (const auto& [option, line] : Variables{{"--flakes", "^khr"}, {"--baseline", name + ",Flake"}}) {
    std::vector<std::string> covered = command;
    covered.insert(covered.end(), {option, file_with(line)});
    EXPECT_EQ(coopcheck(covered, fault).code, 0) << option;
    EXPECT_EQ(coopcheck(covered).code, 0) << option;
  }
}

TEST_F(UsersFiles, NoBaselineMakesARunWithoutShadersGreen) {
  const std::string all = read_file(COOPCHECK_TEST_FOLDER "/../../reference/driver/profiles/all.json");
  for (const std::string feature : {"\"vulkanMemoryModel\": ", "\"computeFullSubgroups\": "}) {
    const std::string profile = std::string(all).replace(all.find(feature) + feature.size(), 4, "false");
    EXPECT_NE(run(profile, {"--filter", "*"}).code, 0);
    const int code = run(profile, {"--filter", "*", "--baseline", written("baselines", ".csv")}).code;
    EXPECT_THAT(code, testing::AnyOf(1, 77));
    expect_ending(coopcheck({"report", "results", "--out", "merged"}), code, HasSubstr("no shader ran"));
  }
}

TEST_F(UsersFiles, OnlyARunThatReachesNoDeviceMakesAFolderStale) {
  ASSERT_EQ(run(shapes).code, 0);
  for (const std::vector<std::string>& mistake : std::vector<std::vector<std::string>>{{"--baseline", "absent"},
                                                                                       {"--shard", "9/1"},
                                                                                       {"--no-such-option"},
                                                                                       {"--ssh", ""},
                                                                                       {"--resume", "--strict"}}) {
    EXPECT_EQ(run(shapes, mistake).code, 2);
    EXPECT_EQ(coopcheck({"report", "results", "--out", "merged"}).code, 0) << mistake[0];
  }
  EXPECT_EQ(run(shapes, {"--launch", "false"}).code, 2);
  expect_ending(coopcheck({"report", "results", "--out", "merged"}), 2, HasSubstr("results is stale"));
  expect_ending(coopcheck({"diff", "merged", "results"}), 2, HasSubstr("results is stale"));
  EXPECT_EQ(results().at(multiply).verdict.status, Status::pass);
  ASSERT_EQ(run(shapes).code, 0);
  EXPECT_EQ(coopcheck({"report", "results", "--out", "merged"}).code, 0);
}

}  // namespace
}  // namespace coopcheck::users_files_test
