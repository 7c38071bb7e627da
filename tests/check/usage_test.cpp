// `coopcheck check` on shaders as users write them, through the real binary.

#include "own_shader.hpp"

namespace coopcheck::usage_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Check = OwnShader;

TEST_F(Check, ASoundShaderPassesOnLavapipeWithAStatedPolicy) {
  const Finished finished = check(multiply, {"--device", "bundled", "-D", "SIDE=8"});
  expect_ending(finished, 0, "The shader is sound, and the driver agrees");
  EXPECT_THAT(finished.out, HasSubstr("Result (f32): 64 of 64 written elements are judged, with a median bound"));
  expect_ending(check("result[lane] = source[lane] > 0.25 ? 1 : 2;"), 0, "most of them exactly");
}

TEST_F(Check, ALegalDriverPassesUnlessTheUserAsksForMore) {
  const Variables legal{{"COOPCHECK_VARIATION", "sum_truncating"}};
  expect_ending(check(multiply, {}, legal), 0, "agrees");
  expect_ending(check(multiply, {"--tolerance", "0"}, legal), 1, "mismatch");
}

TEST_F(Check, AFaultyDriverLeavesABundleThatReplaysAndChecks) {
  const Variables fault{{"COOPCHECK_FAULT", "load_layouts_merged"}};
  expect_ending(check(multiply, {}, fault), 1, "THE DRIVER IS AT FAULT: mismatch");
  const std::string bundle = "results/failures/reference_rdna3/check.mine";
  for (const char* command : {"replay", "check"}) {
    expect_ending(coopcheck({command, bundle, "--device", "reference:rdna3"}, fault), 1, "elements of Result differ");
    EXPECT_EQ(coopcheck({command, bundle, "--device", "reference:rdna3"}).code, 0);
  }
  expect_ending(coopcheck({"check", bundle, "--groups", "2"}), 2, "takes no options for them");
  expect_ending(check(multiply, {}, {{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:crash"}}), 1, "FAULT: crash");
}

TEST_F(Check, AFaultyShaderIsNamedAndNeverDispatched) {
  const std::string assumes_32 = "result[32 * gl_SubgroupID + gl_SubgroupInvocationID] = 1 + gl_SubgroupID;";
  for (const auto& [body, words] :
       Variables{{"passed[lane] = lane; result[lane] = passed[63 - lane];", "mine.comp:14: coopcheck-data-race"},
                 {"\nresult[256 + lane] = 1;", "mine.comp:15: coopcheck-out-of-bounds"},
                 {assumes_32, "subgroups of 32"},
                 {product + "result[lane] = c[0];", "components_by_column"}}) {
    SCOPED_TRACE(body);
    const Finished finished = check(body, {}, {{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:crash"}});
    expect_ending(finished, 3, "THE SHADER IS AT FAULT");
    EXPECT_THAT(finished.out, HasSubstr(words));
  }
  expect_ending(check(assumes_32, {"--subgroup-size", "32"}), 0, "agrees");
}

TEST_F(Check, ABarrierOrdersTheReadsOfManySubgroups) {
  expect_ending(check("passed[lane] = lane; barrier(); float first = passed[1]; barrier(); passed[lane] = first;"
                      "result[lane] = passed[lane];",
                      {"--device", "bundled", "-D", "SIDE=8"}),
                0, "sound");
}

TEST_F(Check, WhatProvesNothingIsNoPass) {
  expect_ending(check(multiply, {"-D", "SIDE=8"}), 77, "no entry advertises");
  expect_ending(check("result[lane] = 0;"), 2, "would pass");
  expect_ending(check("while (source[0] < 2.0) ++lane; result[0] = lane;", {"--timeout", "0.3"}), 2, "may never end");
}

TEST_F(Check, OneMessageListsAllThatIsMissing) {
  const std::string shader =
      file_with(std::string(head) + "}\nlayout(push_constant) uniform P { uint rows, steps; };", "mine.comp");
  Finished finished = coopcheck({"check", shader, "-DSIDE=16", "--push", "u32:1"});
  EXPECT_EQ(finished.code, 2);
  EXPECT_THAT(finished.err, AllOf(HasSubstr("--buffer 40=f32:DATA   Result"), HasSubstr("--buffer 1.7=f16:DATA"),
                                  HasSubstr("rows at byte 0, steps at byte 4")));
  finished = check("result[FIRST] = SECOND;");
  EXPECT_EQ(finished.code, 2);
  EXPECT_THAT(finished.err, AllOf(HasSubstr("FIRST"), HasSubstr("SECOND"), HasSubstr("-D NAME=VALUE")));
}

TEST_F(Check, BadOptionsAreNamed) {
  for (const auto& [option, words] : Variables{{"--push=u8:256", "'256' is not a value of u8"},
                                               {"--push=f16:1e9", "is not a value of f16"},
                                               {"--push=half:1", "must start with a type"},
                                               {"--push=u32:zero:99999999999", "256 MiB"},
                                               {"--buffer=3=u32:1", "no buffer at '3'"},
                                               {"--buffer=0.40=u32:1", "given twice"},
                                               {"--groups=1,0", "--groups takes"},
                                               {"--entry=other", "[\"main\"]"},
                                               {"--tolerance=-1", "--tolerance takes"}}) {
    expect_ending(check(multiply, {option}), 2, words);
  }
  expect_ending(check(multiply, {"--spec=1=2"}), 0, "--spec 1");
}

TEST_F(Check, ItTakesIncludesConstantsAndFilesAsTheyWereSaved) {
  std::filesystem::create_directory(folder / "lib");
  write_file_atomically(folder / "lib/scale.glsl", "layout(constant_id = 3) const float scale = 0;\r\n");
  const std::string shader = file_with(
      "\xef\xbb\xbf#version 460\r\n#include \"scale.glsl\"\r\nlayout(local_size_x = 64) in;\r\n"
      "layout(binding = 0) buffer Data { int data[]; };\r\nlayout(push_constant) uniform P { int step; };\r\n"
      "void main() { if (gl_LocalInvocationIndex == 0) data[step] = int(scale) * data[0]; }\r\n",
      "mine.comp");
  const std::string data = "0=s32:@" + file_with(std::string("\7\0\0\0\0\0\0\0", 8), "data.bin").string();
  expect_ending(coopcheck({"check", shader, "-I", "lib", "--spec", "3=-2.0", "--push", "s32:1", "--buffer", data,
                           "--device", "reference:rdna3"},
                          {{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:do_nothing"}}),
                1, "expected -14");
}

TEST_F(Check, ItTakesOneOfSeveralEntryPointsInAssemblyOrBinary) {
  std::string text = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %first "first_kernel" %first_buffer
OpEntryPoint GLCompute %second "two" %second_buffer
OpExecutionMode %first LocalSize 64 1 1
OpExecutionMode %second LocalSize 128 1 1
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %first_buffer DescriptorSet 0
OpDecorate %first_buffer Binding 0
OpDecorate %second_buffer DescriptorSet 2
OpDecorate %second_buffer Binding 5
%void = OpTypeVoid
%function = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%zero = OpConstant %u32 0
%one = OpConstant %u32 1
%block = OpTypeStruct %u32
%block_pointer = OpTypePointer StorageBuffer %block
%word_pointer = OpTypePointer StorageBuffer %u32
%first_buffer = OpVariable %block_pointer StorageBuffer
%second_buffer = OpVariable %block_pointer StorageBuffer
)";
  for (const char* name : {"%first", "%second"}) {
    for (const char letter :
         std::string_view("@ = OpFunction %void None %function\n@_start = OpLabel\n@_word = OpAccessChain "
                          "%word_pointer @_buffer %zero\n"
                          "@_old = OpAtomicIAdd %u32 @_word %one %zero %one\nOpReturn\nOpFunctionEnd\n")) {
      text += letter == '@' ? name : std::string(1, letter);
    }
  }
  const std::string shader = file_with(text, "two.spvasm");
  expect_ending(coopcheck({"check", shader}), 2, R"(["first_kernel", "two"])");
  const Variables idle{{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:do_nothing"}};
  expect_ending(coopcheck({"check", shader, "--entry=two", "--buffer=2.5=u32:0", "--device=reference:rdna3"}, idle), 1,
                "expected 128");
  const std::string binary = "results/failures/reference_rdna3/check.two/shader.spv";
  expect_ending(coopcheck({"check", binary, "--buffer=0=u32:0", "--device=bundled"}), 0, "agrees");
  expect_ending(coopcheck({"check", file_with(read_file(folder / binary).substr(0, 100), "cut.spv")}), 3, "spirv-val");
}

}  // namespace
}  // namespace coopcheck::usage_test
