// An application's dispatches, recorded by the reference driver and then checked. coopcheck is the application here.
#include "tests/support/troubled.hpp"

namespace coopcheck::recording_test {
namespace {

using testing::HasSubstr;

class Recording : public Command {
 protected:
  void record(const std::string& name, Variables variables = {}) const {
    variables["COOPCHECK_RECORD"] = "recording";
    ASSERT_EQ(coopcheck({"run", "--device", "reference:rdna3", "--filter", name}, variables).code, 0);
  }

  [[nodiscard]] Finished check(const std::string& fault = "") const {
    return coopcheck({"check", "recording", "--device", "reference"}, {{"COOPCHECK_FAULT", fault}});
  }
};

TEST_F(Recording, APlantedFaultIsTracedToItsDispatch) {
  record("khr.mul_add/u8_u8_u32_u32_16x16x16/row_row/extremes");
  record("khr.mul_add/f16_f16_f32_f32_16x16x16/row_row/precision");
  record("khr.mul_add/f16_f16_f32_f32_16x16x16/row_col/precision");
  expect_ending(check(), 0, "The driver agrees on 3 of 3 dispatches");
  const Finished finished = check("f32_sum_keeps_14_bits");
  expect_ending(finished, 1, "recording/0002, dispatch 1 of its process:\n  THE DRIVER IS AT FAULT: mismatch");
  EXPECT_THAT(finished.out, HasSubstr("set 0 binding 3 (f32) must agree within"));
  EXPECT_THAT(finished.out, testing::Not(HasSubstr("0003")));

  // Its exact values would accuse a driver that only rounds in another way.
  expect_ending(coopcheck({"replay", "recording/0002"}), 2, "has no bounds");
  expect_ending(coopcheck({"remake", "recording/0002", "--out", "bounded"}), 0, "must agree within");
  EXPECT_EQ(coopcheck({"replay", "bounded", "--device", "reference"}, {{"COOPCHECK_VARIATION", "sum_truncating"}}).code,
            0);
}

TEST_F(Recording, WhatItLacksIsSaid) {
  std::filesystem::create_directory(folder / "recording");
  expect_ending(check(), 2, "holds no recorded dispatch");
  record("khr.load_padded/f16_a_16x16/row/address/pad0");
  EXPECT_THAT(read_file(folder / "recording/left-out.txt"),
              HasSubstr("dispatch 1: the shader is given buffer addresses"));
  record("khr.load_padded/f16_a_16x16/row/buffer/pad0");
  expect_ending(check(), 0, "The recording is not whole");
  for (int i = 2; i <= 1000; ++i)
    std::filesystem::create_directory(folder / "recording" / std::to_string(10000 + i).substr(1));
  record("khr.load_padded/f16_a_16x16/row/buffer/pad0");
  EXPECT_THAT(read_file(folder / "recording/left-out.txt"), HasSubstr("its cap of 1000 dispatches"));
  EXPECT_FALSE(std::filesystem::exists(folder / "recording/1001"));
}

TEST_F(Recording, KeepingGoingReportsADiagnosisOnlyOnce) {
  const std::string name = "khr.load_padded/f16_a_16x16/row/buffer/pad0";
  // In a survey, every dispatch draws a diagnosis, and these all draw the same.
  const auto errors = [&](const char* keep_going) {
    static_cast<void>(coopcheck({"run", "--device", "reference:rdna3", "--jobs", "1", "--tier", "full", "--filter",
                                 name + "*", "--filter", "khr.load_padded/f16_a_16x16/row/buffer/offset*"},
                                {{"COOPCHECK_SURVEY", "1"}, {"COOPCHECK_KEEP_GOING", keep_going}}));
    return std::ranges::count_if(results(), [](const auto& x) { return x.second.verdict.status == Status::error; });
  };
  EXPECT_GT(errors("0"), 1);
  EXPECT_EQ(errors("1"), 1);
}

}  // namespace
}  // namespace coopcheck::recording_test
