#include "tests/support/command.hpp"

namespace coopcheck::usage_test {
namespace {

using testing::HasSubstr;

class Usage : public Command {
 protected:
  void expect_refusal(const std::vector<std::string>& arguments, const std::string& words,
                      const Variables& variables = {}) const {
    const Finished finished = coopcheck(arguments, variables);
    EXPECT_EQ(finished.code, 2) << words;
    EXPECT_THAT(finished.err, HasSubstr(words));
  }

  const Variables only_lavapipe{{"VK_DRIVER_FILES", COOPCHECK_BUNDLED_MANIFEST}};
};

TEST_F(Usage, ARunWritesEveryReport) {
  const Finished finished = coopcheck({"run", "--device", "bundled", "--filter", "khr.construct/f32*/col"});
  EXPECT_EQ(finished.code, 0) << finished.out << finished.err;
  EXPECT_EQ(results().at("khr.construct/f32_acc_8x8/col").verdict.status, Status::pass);
  for (const char* name : {"run.json", "junit.xml", "matrix.md", "capabilities/lavapipe.json"}) {
    EXPECT_THAT(read_file(folder / "results" / name), HasSubstr("software")) << name;
  }
  EXPECT_TRUE(std::filesystem::exists(folder / "results/baselines/lavapipe.csv"));
}

TEST_F(Usage, WithNoDriverItSuggestsTheReferenceAndAutoDoesNotFallBack) {
  const std::string manifest = file_with(
      R"({"file_format_version": "1.0.0", "ICD": {"library_path": "./libabsent.so", "api_version": "1.3.0"}})",
      "icd.json");
  expect_refusal({"run"}, "--device reference", {{"VK_DRIVER_FILES", manifest}});
  expect_refusal({"run", "--device", "auto"}, "libabsent.so", {{"VK_DRIVER_FILES", manifest}});
}

TEST_F(Usage, BadArgumentsAreRefused) {
  expect_refusal({}, "devices");
  expect_refusal({"run", "--frobnicate"}, "--frobnicate");
  expect_refusal({"run", "--jobs", "0"}, "--jobs");
  expect_refusal({"run", "--seed", "-1"}, "--seed");
  expect_refusal({"run"}, "quick or full", {{"COOPCHECK_TIER", "slow"}});
  expect_refusal({"run"}, "--seed", {{"COOPCHECK_SEED", "many"}});
  expect_refusal({"run", "--device", "voodoo"}, "no device matches 'voodoo'", only_lavapipe);
  expect_refusal({"run", "--device", "bundled", "--filter", "khr.nothing*"}, "matches no case");
  expect_refusal({"run", "--device", "bundled", "--filter", "query.*", "--baseline", "absent.csv"}, "absent.csv");
  EXPECT_FALSE(std::filesystem::exists(folder / "results"));
}

TEST_F(Usage, AnUnwritableOutIsRefused) {
  expect_refusal({"run", "--device", "bundled", "--filter", "query.*", "--out", file_with("") / "inside"}, "inside");
}

TEST_F(Usage, ADeviceIsChosenByIndexOrByName) {
  for (const char* device : {"0", "LLVMpipe", "all", "auto"}) {
    EXPECT_THAT(coopcheck({"list", "--device", device, "--filter", "query.*"}, only_lavapipe).out,
                HasSubstr("query.enumerate/exact\n"));
  }
}

TEST_F(Usage, WhenEverythingIsUnsupportedNothingRan) {
  const Finished finished = coopcheck({"run", "--device", "bundled", "--filter", "khr.convert_saturated/*"});
  EXPECT_EQ(finished.code, 77);
  EXPECT_THAT(finished.out, HasSubstr("shaderFloat8CooperativeMatrix"));
}

TEST_F(Usage, InProcessAndGoogleTestModeRunTheSameCases) {
  const std::string name = "khr.construct/u8_a_8x8/row";
  EXPECT_EQ(coopcheck({"run", "--device", "bundled", "--in-process", "--filter", name}).code, 0);
  EXPECT_EQ(results().at(name).verdict.status, Status::pass);
  const Finished finished = coopcheck({"--gtest_filter=" + name}, {{"COOPCHECK_DEVICE", "bundled"}});
  EXPECT_EQ(finished.code, 0);
  EXPECT_THAT(finished.out, HasSubstr("[       OK ] " + name));
}

}  // namespace
}  // namespace coopcheck::usage_test
