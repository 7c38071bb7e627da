// An application is recorded on lavapipe, and then judged with no device.
#include "tests/support/command.hpp"

namespace coopcheck::recording_test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string head = R"(#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#define MATRIX(T, use) coopmat<T, gl_ScopeSubgroup, 8, 8, gl_MatrixUse##use>
#define ID gl_GlobalInvocationID.x
layout(local_size_x = 8) in;
)";
const std::string words = "layout(binding = 0) buffer X { uint x[]; }; layout(binding = 1) buffer Y { uint y[]; };\n";
const std::string product = R"(
layout(binding = 0) buffer Factors { float16_t x[]; }; layout(binding = 1) buffer Sums { float y[]; };
void main() {
  MATRIX(float16_t, A) a; MATRIX(float16_t, B) b; MATRIX(float, Accumulator) c = MATRIX(float, Accumulator)(0);
  for (uint k = 0; k < STEPS; ++k) {
    coopMatLoad(a, x, 256 * gl_WorkGroupID.x + 64 * k, 8, 0); coopMatLoad(b, x, 64 * k, 8, 1); c = coopMatMulAdd(a, b, c);
  }
  coopMatStore(c, y, 64 * gl_WorkGroupID.x, 8, 0);
})";

class Recording : public Command {
 protected:
  Recording() {
    compile("product", "#define STEPS 4" + product);
    compile("mix", words + "void main() { y[ID] = 3 * y[ID] + x[ID]; }");
  }

  void compile(const std::string& name, const std::string& text) const {
    const Finished finished = run_program(
        {COOPCHECK_GLSLANG, "--target-env", "vulkan1.3", "-o", name + ".spv", file_with(head + text + "\n", "x.comp")},
        folder);
    ASSERT_EQ(finished.code, 0) << finished.out;
  }

  [[nodiscard]] Finished record(const Words& steps, Words options = {}, const Variables& variables = {}) const {
    fs::remove_all(folder / "recording");
    if (std::ranges::count(options, "--device") == 0) options.insert(options.end(), {"--device", "bundled"});
    options.insert(options.begin(), {"record", "--out", "recording"});
    options.insert(options.end(), {"--", COOPCHECK_APPLICATION});
    options.insert(options.end(), steps.begin(), steps.end());
    return coopcheck(options, variables);
  }

  [[nodiscard]] Finished check() const { return coopcheck({"check", "recording"}, {{"VK_DRIVER_FILES", "/none"}}); }

  [[nodiscard]] Variables swapping(const std::string& mark, const std::string& with) const {
    return {{"VK_ADD_LAYER_PATH", COOPCHECK_SWAPPING_LAYER},
            {"VK_INSTANCE_LAYERS", "VK_LAYER_COOPCHECK_swap"},
            {"SWAP_MARK", mark},
            {"SWAP_WITH", folder / (with + ".spv")}};
  }
};

TEST_F(Recording, ItFollowsEachWayToDispatchAndChangesNothing) {
  compile("far", words +
                     "layout(buffer_reference) buffer Far { uint at[]; };"
                     "layout(push_constant) uniform P { layout(offset = 8) Far far; };"
                     "void main() { far.at[ID] += x[ID]; }");
  compile("shift", words + "void main() { if (ID < 8) { y[ID] = 7 * ID; x[ID] = x[64 + ID] + 1; } }");
  const Words steps{"product:plain", "mix:pushed", "mix:template", "mix:dynamic",      "mix:secondary",
                    "mix:indirect",  "mix:reused", "far:plain",    "shift:overlapping"};
  Words command{COOPCHECK_APPLICATION};
  command.insert(command.end(), steps.begin(), steps.end());
  const Finished alone = run_program(command, folder, {{"VK_DRIVER_FILES", COOPCHECK_BUNDLED_MANIFEST}});
  const Finished recorded = record(
      steps, {"--each", "all"},
      {{"VK_ADD_LAYER_PATH", COOPCHECK_VALIDATION_LAYERS}, {"VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"}});
  expect_ending(recorded, 0, "holds the application's shaders and data");
  EXPECT_THAT(alone.out, testing::StartsWith("sum"));
  EXPECT_EQ(recorded.out, alone.out);  // The validation layer would print here too.
  const Finished checked = check();
  expect_ending(checked, 0, "Of 4 pipelines, the driver agrees on 4");
  EXPECT_THAT(checked.out, ContainsRegex("mix .*: agrees, in 10 of 10 dispatches, 2432 of their 2432 workgroups"));
  EXPECT_THAT(checked.out, ContainsRegex("far .* 2048 of the 2048 elements"));
  EXPECT_THAT(checked.out, testing::Not(HasSubstr("not known how")));
}

TEST_F(Recording, OnlyAFewOfEachKindAreTaken) {
  expect_ending(record({"mix:reused", "mix:plain", "product:plain"}), 0, "3 dispatches are recorded");
  expect_ending(check(), 0, "in 2 of 6 dispatches");
  // Of 12 ranges of 2 MiB, most pieces are equal.
  EXPECT_LT(std::distance(fs::directory_iterator(folder / "recording/data"), {}), 14);
  expect_ending(record({"mix:reused", "product:plain"}, {"--only", "prod"}), 0, "1 dispatches are recorded");
  expect_ending(check(), 0, "Only the pipelines that match 'prod'");
}

TEST_F(Recording, AFaultIsTracedToItsPipelineAndEndsAsACFile) {
  compile("spoilt", "#define STEPS (gl_WorkGroupID.x < 5 ? 4 : 3)" + product);
  EXPECT_EQ(record({"mix:plain", "product:plain", "mix:plain"}, {}, swapping("Factors", "spoilt")).code, 0);
  const Finished finished = check();
  expect_ending(finished, 1, "only workgroup 5, 0, 0, on 8 KiB");
  EXPECT_THAT(finished.out, ContainsRegex("product .*, dispatch 2: THE DRIVER IS AT FAULT"));
  EXPECT_THAT(finished.out, ContainsRegex("mix .*: agrees"));
  const std::string bundle =
      fs::directory_iterator(fs::directory_iterator(folder / "results/failures")->path())->path();
  EXPECT_EQ(coopcheck({"replay", bundle, "--device", "bundled"}).code, 0);
  expect_ending(coopcheck({"replay", bundle, "--device", "bundled"}, swapping("Factors", "spoilt")), 1, "64 of 64");
  EXPECT_EQ(coopcheck({"export", bundle, "--out", "fault.c"}).code, 0);
  EXPECT_LT(fs::file_size(folder / "fault.c"), 100'000);
}

TEST_F(Recording, AShadersFaultIsNotTheDrivers) {
  compile("racy", words + "void main() { y[ID % 64] = x[0]; }");
  EXPECT_EQ(record({"racy:plain"}).code, 0);
  expect_ending(check(), 3, "data-race");
  expect_ending(coopcheck({"check", "recording", "--allow", "data-race"}), 0, "Allowed: coopcheck-data-race");
}

TEST_F(Recording, WhatItLacksIsSaid) {
  EXPECT_EQ(record({"product:plain", "mix:based"}).code, 0);
  expect_ending(check(), 0, "Left out, without matrices: mix");
  EXPECT_EQ(record({"mix:plain", "product:based"}).code, 0);
  expect_ending(check(), 2, "Left out, WITH matrices: product");
  EXPECT_EQ(record({"mix:plain", "product:crash"}).code, 137);
  const Finished cut = check();
  expect_ending(cut, 2, "CUT SHORT, by a crash or a full disk. The last submission dispatched product.");
  EXPECT_THAT(cut.out, ContainsRegex("mix .*: agrees"));
  expect_ending(coopcheck({"record", "--out", "recording", "--", "true"}), 2, "recording");
  expect_ending(coopcheck({"record", "--out", "none", "--", "true", "--gtest_filter=*"}), 2, "nothing was recorded");
}

TEST_F(Recording, DamageIsNoFaultOfTheDriver) {
  EXPECT_EQ(record({"mix:plain"}).code, 0);
  for (const fs::directory_entry& piece : fs::directory_iterator(folder / "recording/data")) {
    if (piece.file_size() == mebibyte) write_file_atomically(piece, std::string(mebibyte, 'x'));
  }
  expect_ending(check(), 2, "is damaged");
}

TEST_F(Recording, TheLayerWorksByItself) {
  const Finished finished = run_program({COOPCHECK_APPLICATION, "product:plain"}, folder,
                                        {{"VK_DRIVER_FILES", COOPCHECK_BUNDLED_MANIFEST},
                                         {"VK_ADD_LAYER_PATH", COOPCHECK_LAYER},
                                         {"VK_INSTANCE_LAYERS", "VK_LAYER_COOPCHECK_record"},
                                         {"COOPCHECK_RECORD", "recording"}});
  EXPECT_EQ(finished.code, 0);
  expect_ending(check(), 0, "It is not known how the device sums");
}

TEST_F(Recording, WhatTheInterpreterComputedIsRunOnADriver) {
  EXPECT_EQ(record({"mix:plain", "product:plain"}, {"--device", "reference:lavapipe"}).code, 0);
  expect_ending(coopcheck({"check", "recording", "--device", "bundled"}), 0, "agrees on 2 of 2 dispatches");
  expect_ending(
      coopcheck({"check", "recording", "--device", "reference"}, {{"COOPCHECK_FAULT", "load_layouts_merged"}}), 1,
      "dispatch 2:\n  THE DRIVER IS AT FAULT");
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
