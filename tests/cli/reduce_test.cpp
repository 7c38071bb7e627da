// From a failure to a small bundle, and what a bundle tells of the driver.
#include "tests/support/troubled.hpp"

namespace coopcheck::reduce_test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Reduce : public Command {
 protected:
  // The reduced shader.
  [[nodiscard]] std::string reduced(const std::string& subject, const Variables& fault,
                                    const char* file = "shader.comp") const {
    expect_ending(coopcheck({"reduce", subject, "--device", "reference:lavapipe", "--out", "small"}, fault), 0,
                  "\nreduced to");
    EXPECT_EQ(coopcheck({"replay", "small", "--device", "reference"}, fault).code, 1);
    EXPECT_EQ(coopcheck({"replay", "small", "--device", "reference"}).code, 0);
    return read_file(folder / "small" / file);
  }

  const std::string multiply = "khr.mul_add/f16_f16_f32_f32_8x8x8/row_col/precision";
};

TEST_F(Reduce, AMismatchKeepsOnlyWhatItNeeds) {
  const std::string shader =
      reduced("khr.mul_add/u8_u8_u32_u32_8x8x8/row_col/extremes", {{"COOPCHECK_FAULT", "bytes_permuted"}});
  EXPECT_THAT(shader, HasSubstr("coopMatMulAdd"));
  EXPECT_THAT(shader, Not(HasSubstr("GL_EXT_bfloat16")));
}

TEST_F(Reduce, ACrashShrinksToOneStore) {
  const std::string shader = reduced(multiply, {{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:crash"}});
  EXPECT_THAT(shader, HasSubstr("coopMatStore"));
  EXPECT_THAT(shader, Not(HasSubstr("coopMatMulAdd")));
}

TEST_F(Reduce, AUsersBundleShrinksAsAssembly) {
  const Variables fault{{"COOPCHECK_FAULT", "subtraction_swapped"}};
  const std::string shader = file_with(R"(#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(binding = 3) readonly buffer Source { float16_t source[]; };
layout(binding = 4) writeonly buffer Result { float16_t result[]; };
void main() {
  coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> x, y;
  coopMatLoad(x, source, 0, 8, 0);
  coopMatLoad(y, source, 64, 8, 1);
  for (uint i = 0; i < gl_NumWorkGroups.x; ++i) x = x * y;
  coopMatStore(x - y, result, 0, 8, 0);
})",
                                       "mine.comp");
  ASSERT_EQ(
      coopcheck({"check", shader, "--buffer=3=f16:random:128", "--buffer=4=f16:zero:64", "--device=reference:lavapipe"},
                fault)
          .code,
      1);
  const std::string text = reduced("results/failures/reference_lavapipe/check.mine", fault, "shader.spvasm");
  EXPECT_THAT(text, HasSubstr("OpFSub"));
  EXPECT_THAT(text, testing::AllOf(Not(HasSubstr("OpFMul")), Not(HasSubstr("OpLoopMerge"))));
}

TEST_F(Reduce, WhatDoesNotFailIsRefused) {
  expect_ending(coopcheck({"reduce", multiply, "--device", "reference:lavapipe", "--out", "small"}), 2,
                "nothing to reduce");
  expect_ending(coopcheck({"reduce", "khr.no_such", "--device", "reference:lavapipe", "--out", "small"}), 2,
                "is no folder");
  EXPECT_FALSE(std::filesystem::exists(folder / "small"));
  expect_ending(coopcheck({"reduce", multiply, "--out", file_with("mine").parent_path()}), 2, "is not empty");
}

TEST_F(Reduce, AnEditedBundleGetsNewExpectedValues) {
  ASSERT_EQ(coopcheck({"show", multiply, "--device", "reference:lavapipe", "--out", "case"}).code, 0);
  const std::string shader = read_file(folder / "case/shader.comp");
  const auto edit = [&](const std::string& from, const std::string& to) {
    write_file_atomically(folder / "case/shader.comp", std::string(shader).replace(shader.find(from), from.size(), to));
    return coopcheck({"remake", "case", "--out", "edited"});
  };
  expect_ending(edit("coopMatLoad(c,", "coopMatLoad(d,"), 2, "undeclared");
  expect_ending(edit("coopMatLoad(c,", "// "), 3, "undefined-value");
  expect_ending(edit("coopMatStore(r", "coopMatStore(r - c"), 0, "64 of 64 written elements are judged");
  EXPECT_EQ(coopcheck({"replay", "edited", "--device", "bundled"}).code, 0);
  EXPECT_THAT(read_file(folder / "edited/shader.spvasm"), HasSubstr("OpFSub"));
  EXPECT_NE(read_file(folder / "edited/buffer3.expected.bin"), read_file(folder / "case/buffer3.expected.bin"));
}

TEST_F(Reduce, ABundleHoldsWhatTheDriverSaidAndCompiled) {
  const std::vector<std::string> run{"run", "--device", "reference:lavapipe", "--filter", multiply};
  ASSERT_EQ(coopcheck(run, {{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:print,vkCmdDispatch:do_nothing"}}).code,
            1);
  const std::filesystem::path bundle = folder / "results" / results().at(multiply).verdict.bundle;
  // A mismatch runs once more, alone.
  EXPECT_EQ(read_file(folder / "results/logs/reference_lavapipe.log"), "words of the driver\nwords of the driver\n");
  EXPECT_EQ(read_file(bundle / "driver.log"), "words of the driver\n");
  EXPECT_THAT(read_file(bundle / "statistics.txt"), HasSubstr("Steps: "));
  EXPECT_THAT(read_file(bundle / "disassembly.txt"), HasSubstr("OpCooperativeMatrixMulAddKHR"));

  ASSERT_EQ(coopcheck(run, {{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:crash"}}).code, 1);
  EXPECT_THAT(results().at(multiply).verdict.message,
              testing::ContainsRegex("backtrace:.*libcoopcheck_reference_icd.so\\+0x[0-9a-f]+"));
  EXPECT_THAT(read_file(folder / "results/logs/reference_lavapipe.log"), Not(HasSubstr("words of the driver")));
}

TEST_F(Reduce, ADisputedCaseStaysDisputedInItsBundle) {
  const Variables fault{{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:fail"}};
  const std::string names =
      coopcheck({"list", "--device", "reference:lavapipe", "--filter", "khr.stride_type/*u64*"}).out;
  ASSERT_EQ(
      coopcheck({"show", names.substr(0, names.find('\n')), "--device", "reference:lavapipe", "--out", "case"}).code,
      0);
  expect_ending(coopcheck({"replay", "case", "--device", "reference"}, fault), 0, "disputed");
  expect_ending(coopcheck({"check", "case", "--device", "reference"}, fault), 2, "the specification is unclear");
}

}  // namespace
}  // namespace coopcheck::reduce_test
