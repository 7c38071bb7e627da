#include "framework/files/capability_file.hpp"
#include "tests/support/troubled.hpp"

// Gating and replay across devices, which takes the reference driver.
namespace coopcheck::reference_test {
namespace {

class Profiles : public Command {
 protected:
  [[nodiscard]] Finished run(std::vector<std::string> options, const Variables& variables = {}) const {
    options.insert(options.begin(), {"run", "--filter", "query.enumerate"});
    return coopcheck(options, variables);
  }

  // Saves rdna3 as gpu.json, a profile, after `change`.
  void save_profile(const std::function<void(Capabilities&)>& change) const {
    ASSERT_EQ(run({"--device", "reference:rdna3", "--out", "recorded"}).code, 0);
    CapabilityFile file = read_capability_file(folder / recorded);
    change(file.advertised);
    write_file_atomically(folder / "gpu.json", capability_file_to_json(file));
  }

  const std::string recorded = "recorded/capabilities/reference_rdna3.json";
};

TEST_F(Profiles, EachExpectationFindsItsDeviceAmongSeveral) {
  save_profile([](Capabilities& device) { device.entries.erase(device.entries.begin()); });
  EXPECT_EQ(
      run({"--device", "bundled", "--device", "reference:xe2", "--device", "reference:rdna3", "--expect", recorded})
          .code,
      0);
  expect_ending(run({"--device", "reference:gpu.json", "--expect", recorded}), 1, "no longer has");
  expect_ending(run({"--device", "bundled", "--expect", recorded}), 1, "the device reference_rdna3");
}

TEST_F(Profiles, TheReferenceDriverStandsOnlyForTheDeviceThatItPlays) {
  ASSERT_EQ(run({"--device", "bundled", "--out", "recorded"}).code, 0);
  const std::string real = "recorded/capabilities/lavapipe.json";
  EXPECT_EQ(run({"--device", "reference:" + real, "--expect", real}).code, 0);
  expect_ending(run({"--device", "reference", "--expect", real}), 1, "the device lavapipe");
}

TEST_F(Profiles, GoogleTestModeFailsOnADeviceWithoutMatrices) {
  save_profile([](Capabilities& device) {
    device.features = {};
    device.extensions.clear();
    device.entries.clear();
  });
  for (const char* command : {"--gtest_list_tests", "--gtest_filter=khr.*"}) {
    expect_ending(coopcheck({"--device", "reference:gpu.json", command}), 1, "no chosen device has cooperative");
  }
}

TEST_F(Profiles, ADriverThatCrashesBeingListedIsNotResumedAsAWorkingOne) {
  expect_ending(run({"--device", "reference"}, {{"COOPCHECK_FAULT", "query_crashes_when_filling"}}), 1, "run.listing");
  expect_ending(run({"--device", "reference", "--resume"}), 2, "the hash of the capabilities");
}

class PlantedFault : public Command {
 protected:
  // Its bundle must fail in the same way under the fault, and pass without it.
  [[nodiscard]] Verdict verdict_of(const std::string& fault, const std::string& name, const std::string& kind) const {
    const Variables planted{{"COOPCHECK_FAULT", fault}};
    EXPECT_EQ(coopcheck({"run", "--device", "reference:lavapipe", "--filter", name}, planted).code, 1);
    Verdict verdict = results().at(name).verdict;
    const std::vector<std::string> replay{"replay", "results/" + verdict.bundle, "--device", "reference:lavapipe"};
    expect_ending(coopcheck(replay, planted), 1, ": fail, " + kind);
    expect_ending(coopcheck(replay), 0, ": pass");
    return verdict;
  }
};

TEST_F(PlantedFault, AWrongStrideIsNamedAndItsBundlePassesOnAnotherDriver) {
  const Verdict verdict =
      verdict_of("address_store_ignores_stride", "khr.store_padded/f32_acc_8x8/row/address/pad4", "mismatch");
  EXPECT_THAT(verdict.message, testing::HasSubstr("stored with a stride of 8 elements, not 12"));
  expect_ending(coopcheck({"replay", "results/" + verdict.bundle, "--device", "bundled"}), 0, ": pass");
}

TEST_F(PlantedFault, ACrashAndARefusalLeaveBundlesWithNoOutput) {
  for (const auto& [fault, name, kind] : std::vector<std::array<std::string, 3>>{
           {"uniform_loop_count_crashes", "khr.operand_source/multiply_count/uniform_buffer/f16_f16_f16_f16_8x8x8",
            "crash"},
           {"reused_operand_refused", "khr.pressure/grid1x2/f16_f16_f32_f32_8x8x8", "refused"}}) {
    const std::string index = read_file(folder / "results" / verdict_of(fault, name, kind).bundle / "bundle.json");
    EXPECT_THAT(index, testing::HasSubstr(".expected.bin"));
    EXPECT_THAT(index, testing::Not(testing::HasSubstr(".actual.bin")));
  }
}

}  // namespace
}  // namespace coopcheck::reference_test
