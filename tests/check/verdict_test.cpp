// Each way in which `check` could blame the wrong side.
#include "own_shader.hpp"

namespace coopcheck::verdict_test {
namespace {

using testing::HasSubstr;
using Verdicts = OwnShader;

const std::string words_in_place = "layout(local_size_x = 64) in; layout(binding = 0) buffer W { uint w[]; };\n";

TEST_F(Verdicts, AHugeElementDoesNotHideTheOthers) {
  const std::string masked = "result[lane] = lane % 3 == 0 ? -3e9 : passed[lane];";
  const std::string body = product +
                           "if (gl_SubgroupID == 0) coopMatStore(c, scores, 0, 16, 0); barrier();"
                           "passed[lane] = scores[lane];" +
                           masked;
  const std::vector<std::string> shared{"-D", "SIDE=16", "-Dvoid=shared float scores[256]; void"};
  expect_ending(check(body, shared), 0, "agrees");
  expect_ending(check(body, shared, {{"COOPCHECK_FAULT", "load_layouts_merged"}}), 1, "mismatch");
}

TEST_F(Verdicts, ALongSumInF16IsJudgedToAStep) {
  const std::string shader = R"(layout(local_size_x = 32) in;
layout(binding = 0) buffer In { float16_t x[]; }; layout(binding = 1) buffer Out { float16_t y[]; };
void main() {
  MATRIX(float16_t, A) a; MATRIX(float16_t, B) b; MATRIX(float16_t, Accumulator) c = MATRIX(float16_t, Accumulator)(0);
  for (uint step = 0; step < 256; ++step) {
    coopMatLoad(a, x, 512 * step, 16, 0); coopMatLoad(b, x, 512 * step + 256, 16, 1); c = coopMatMulAdd(a, b, c);
  }
  coopMatStore(c, y, 0, 16, 0);
})";
  const std::string data = "--buffer 0=f16:random:131072 --buffer 1=f16:zero:256";
  for (const char* sum : {"", "sum_like_hopper", "sum_like_volta", "sum_sequential"})
    expect_ending(check_whole(shader, data, {{"COOPCHECK_VARIATION", sum}}), 0, "256 of 256");
  expect_ending(check_whole(shader, data, {{"COOPCHECK_FAULT", "long_sum_drops_a_step"}}), 1, "mismatch");
}

TEST_F(Verdicts, ADriverMayBeAsInexactAsVulkanAllows) {
  const std::vector<std::string> lavapipe{"--device", "bundled", "-D", "SIDE=8"};
  expect_ending(check("float x = source[lane]; result[lane] = atan(x) + tanh(x);", lavapipe), 0, "64 of 64");
  const Finished relaxed = check("mediump float x = source[lane]; mediump float y = 3.3 * x + 0.1; result[lane] = y;");
  expect_ending(relaxed, 0, "64 of 64");
  EXPECT_THAT(relaxed.out, testing::ContainsRegex("median bound of 0\\.[0-9]?[1-9]"));
}

TEST_F(Verdicts, SubnormalScalesAreJudgedUnlessTheDriverFlushesThem) {
  const std::string body = "result[lane] = float(source[lane] * 0.00003hf) * 30000;";
  expect_ending(check(body), 0, "agrees");
  expect_ending(check(body, {}, {{"COOPCHECK_VARIATION", "flush_subnormals"}}), 2, "NO VERDICT");
  const std::string tile = R"(layout(local_size_x = 32) in; shared uint count;
layout(binding = 0) buffer Data { float16_t x[]; };
void main() {
  MATRIX(float16_t, A) a; coopMatLoad(a, x, 0, 16, 0); atomicAdd(count, 1);
  coopMatStore(a * 0.00003hf * 30000.0hf, x, 256, 16, 0);
})";
  const std::string data = "--buffer 0=f16:random:512";
  expect_ending(check_whole(tile, data), 0, "agrees");
  expect_ending(check_whole(tile, data, {{"COOPCHECK_FAULT", "atomic_clobbers_matrix"}}), 1, "mismatch");
}

TEST_F(Verdicts, RoundingAndPackingAreNoFault) {
  const std::string start = R"(layout(local_size_x = 32) in; shared float tile[256];
layout(binding = 0) buffer In { float16_t source[]; }; layout(binding = 1) buffer Out { OUT y[]; };
void main() {
  MATRIX(float16_t, A) a; MATRIX(float16_t, B) b; MATRIX(float, Accumulator) c = MATRIX(float, Accumulator)(0);
  uint i = gl_LocalInvocationIndex;)" +
                            product;
  const std::string staged = start + "coopMatStore(c, tile, 0, 16, 0); barrier();";
  for (const auto& [shader, options] :
       Variables{{staged + "y[i] = int(round(40 * tile[i])); }", "-DOUT=int --buffer 1=s32:zero:32"},
                 {staged + "y[i] = packHalf2x16(vec2(tile[i], tile[i + 32])); }", "-DOUT=uint --buffer 1=u32:zero:32"},
                 {start + "coopMatStore(c, y, 0, 64, 0); }", "-DOUT=uint8_t --buffer 1=u8:zero:1024"}}) {
    const std::string all = options + " --buffer 0=f16:random:512";
    expect_ending(check_whole(shader, all, {{"COOPCHECK_VARIATION", "sum_truncating"}}), 0, "sound");
    expect_ending(check_whole(shader, all, {{"COOPCHECK_FAULT", "load_layouts_merged"}}), 1, "mismatch");
  }
}

TEST_F(Verdicts, AtomicsAreNoRace) {
  expect_ending(check_whole(words_in_place + "void main() { w[atomicAdd(w[64], 1)] = 9 + gl_LocalInvocationIndex; }",
                            "--buffer 0=u32:zero:65"),
                2, "the order of atomics");
  expect_ending(check_whole("#extension GL_EXT_shader_atomic_float : require\n"
                            "layout(local_size_x = 8) in; layout(binding = 0) buffer F { float f[]; };"
                            "void main() { atomicAdd(f[gl_LocalInvocationIndex], 0.1 + gl_WorkGroupID.x); }",
                            "--groups 5 --buffer 0=f32:random:8 --device bundled"),
                0, "8 of 8");
  const std::string handed_on = words_in_place + R"(layout(binding = 1) coherent buffer P { uint parts[]; };
void main() {
  if (gl_LocalInvocationIndex != 0) return;
  parts[gl_WorkGroupID.x] = 5 + gl_WorkGroupID.x;
  if (atomicAdd(w[0], 1, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, ORDER) == 1) w[1] = parts[0] * parts[1];
})";
  const std::string data = "--groups 2 --buffer 0=u32:zero:2 --buffer 1=u32:zero:2 -DORDER=";
  expect_ending(check_whole(handed_on, data + "gl_SemanticsAcquireRelease"), 0, "sound");
  expect_ending(check_whole(handed_on, data + "gl_SemanticsRelease"), 3, "data-race");
}

TEST_F(Verdicts, RacesInBuffersAreTheShadersFault) {
  expect_ending(check_whole(words_in_place + "void main() { ++w[gl_LocalInvocationIndex]; }",
                            "--groups 3 --buffer 0=u32:zero:64"),
                3, "data-race");
  const std::string shader = R"(layout(local_size_x = 32) in; layout(binding = 0) COHERENT buffer F { float f[]; };
void main() {
  coopMatStore(MATRIX(float, Accumulator)(2), f, 0, 16, 0); FENCE; BARRIER; f[gl_LocalInvocationIndex] *= 3;
})";
  const std::string data = "--buffer 0=f32:zero:256 ";
  expect_ending(check_whole(shader, data + "-DCOHERENT= -DFENCE= -DBARRIER="), 3, "data-race");
  expect_ending(check_whole(shader, data + "-DCOHERENT= -DFENCE= -DBARRIER=barrier()"), 3, "memoryBarrierBuffer");
  expect_ending(
      check_whole(shader, data + "-DCOHERENT=workgroupcoherent -DFENCE=memoryBarrierBuffer() -DBARRIER=barrier()"), 0,
      "sound");
}

TEST_F(Verdicts, WhatTheDeviceLacksIsUnsupported) {
  const std::string out = "layout(binding = 0) buffer F { float f[]; };\n";
  const std::string data = "--buffer 0=f32:zero:4096 ";
  expect_ending(check_whole("#extension GL_EXT_cooperative_matrix_maintenance1 : require\n" + out + R"(
layout(local_size_x = 32) in; float both(const in float x, const in float y) { return x + y; }
void main() {
  MATRIX(float, Accumulator) sums;
  coopMatReduceEXT(sums, MATRIX(float, Accumulator)(1), gl_CooperativeMatrixReduceRowEXT, both);
  coopMatStore(sums, f, 0, 16, 0);
})",
                            data),
                77, "maintenance1");
  expect_ending(check_whole(out + "layout(local_size_x = 32) in; void main() { coopMatStore(coopmat<float, "
                                  "gl_ScopeSubgroup, 8, 16, gl_MatrixUseAccumulator>(1), f, 0, 16, 0); }",
                            data + "--subgroup-size 32 --device reference"),
                0, "sound");
  const std::string profile = file_with(R"({"subgroupSize": 32,
"features": {"VkPhysicalDeviceCooperativeMatrix2FeaturesNV":
  {"cooperativeMatrixWorkgroupScope": true, "cooperativeMatrixFlexibleDimensions": true}},
"entries": [{"MSize": 16, "NSize": 16, "KSize": 16, "AType": "f16", "BType": "f16", "CType": "f32", "ResultType": "f32"}],
"flexible_entries": [{"MGranularity": 32, "NGranularity": 32, "KGranularity": 16, "AType": "f16", "BType": "f16",
  "CType": "f32", "ResultType": "f32", "scope": "WORKGROUP", "workgroupInvocations": 128}]})",
                                        "wide.json")
                                  .filename();
  expect_ending(check_whole("#extension GL_NV_cooperative_matrix2 : require\n" + out +
                                "layout(local_size_x = 64) in; void main() { coopMatStore(coopmat<float, "
                                "gl_ScopeWorkgroup, 32, 32, gl_MatrixUseAccumulator>(1), f, 0, 32, 0); }",
                            data + "--device reference:" + profile),
                77, "128 invocations");
}

TEST_F(Verdicts, NoLayoutExcusesACrashOfTheCompiler) {
  const Finished finished =
      check(product + "result[lane] = c[0];", {}, {{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:crash"}});
  expect_ending(finished, 1, "THE DRIVER IS AT FAULT: crash");
  EXPECT_THAT(finished.out, HasSubstr("components_by_column"));
  expect_ending(check(multiply, {"--compile-only"}, {{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:do_nothing"}}), 0,
                "Nothing was dispatched");
}

TEST_F(Verdicts, ARuleThatIsAllowedIsNamedAndTheDriverStillJudged) {
  const std::string body =
      "coopMatLoad(a, source, 0, 20, 0); coopMatLoad(b, source, 0, 20, 1);"
      "if (gl_SubgroupID == 0) coopMatStore(coopMatMulAdd(a, b, c), result, 0, SIDE, 0);";
  expect_ending(check(body), 3, "08986");
  const Finished allowed = check(body, {"--allow", "08986"});
  expect_ending(allowed, 0, "Allowed: VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986");
  EXPECT_THAT(allowed.out, testing::Not(HasSubstr("sound")));
  expect_ending(check(body, {"--allow", "08986"}, {{"COOPCHECK_FAULT", "load_layouts_merged"}}), 1, "mismatch");
  expect_ending(check(body, {"--allow", "out-of-bounds"}), 2, "no risk to a device");
}

}  // namespace
}  // namespace coopcheck::verdict_test
