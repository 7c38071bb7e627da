#include "framework/files/capability_file.hpp"
#include "tests/support/troubled.hpp"

// Gating and replay across devices, which takes the reference driver.
namespace coopcheck {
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

}  // namespace
}  // namespace coopcheck
