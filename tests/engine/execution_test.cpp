#include <bit>

#include "shader_run.hpp"

namespace coopcheck::driver {
namespace {

using testing::Each;
using testing::ElementsAre;

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

// `one` and `two` are not known when the shader is compiled.
uint32_t value_of(const std::string& expression) {
  return ShaderRun{"uint one = words[1]; float two = words[2]; words[0] = uint(" + expression + ");", "", 1}
      .result()[0];
}

TEST(Execution, IntegerArithmetic) {
  EXPECT_EQ(value_of("-7 * int(one) / 2"), -3U);
  EXPECT_EQ(value_of("int8_t(one * 200) >> 2"), -14U);
  EXPECT_EQ(value_of("(uint64_t(one) << 40) / 3 >> 20"), 349525U);
  EXPECT_EQ(value_of("bitfieldExtract(int(one) * 0xf70, 4, 8)"), -9U);
  EXPECT_EQ(value_of("bitfieldInsert(0xffffu, one, 4, 8)"), 0xf01fU);
  EXPECT_EQ(value_of("findMSB(-256 * int(one)) * 100 + findLSB(one * 48)"), 704U);
  EXPECT_EQ(value_of("pack32(u8vec4(one, 2, 3, 4).wzyx)"), 0x01020304U);
  EXPECT_EQ(value_of("any(equal(uvec3(0, 0, one), uvec3(1))) && !all(equal(uvec2(one, 0), uvec2(1)))"), 1U);
}

TEST(Execution, FloatArithmetic) {
  EXPECT_EQ(value_of("float16BitsToUint16(float16_t(two + 2049))"), 0x6802U);  // A tie, which goes to the even code.
  EXPECT_EQ(value_of("float16BitsToUint16(float16_t(two * 32760))"), 0x7c00U);
  EXPECT_EQ(value_of("packHalf2x16(vec2(-two, exp2(-12 * two)))"), 0x0001c000U);
  EXPECT_EQ(value_of("packSnorm4x8(vec4(-two, two, 0, 0))"), 0x7f81U);
  EXPECT_EQ(value_of("(mat2(1, two, 3, 4) * vec2(10, 100)).y"), 420U);
  EXPECT_EQ(value_of("(vec2(10, 100) * mat2(1, two, 3, 4)).x"), 210U);
  EXPECT_EQ(value_of("inverse(mat2(1, two, 3, 4))[1][0] * 10"), 15U);
  EXPECT_EQ(value_of("length(vec2(3, 2 * two)) + ldexp(two, 3) + mod(-two, 7)"), 26U);
}

TEST(Execution, ATransposeConvertsBetweenFloatTypes) {
  const ShaderRun run{.body = R"(
      C c;
      B b;
      coopMatLoad(c, floats, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
      coopMatTransposeNV(b, c);
      coopMatStore(b, halves, 1024, 16, gl_CooperativeMatrixLayoutColumnMajor);)",
                      .data = {bits(1.5F), bits(-2)}};
  EXPECT_EQ(run.result()[512], 0xc0003e00U);
}

TEST(Execution, BuffersFollowTheirLayout) {
  const ShaderRun run{
      "words[0] = floatBitsToUint(m[1][0]); words[1] = floatBitsToUint(n[1][0]); words[2] = rest.length();",
      "layout(binding = 0) buffer M { vec4 pad; layout(row_major) mat2 m; mat2 n; uvec3 rest[]; };", 1};
  EXPECT_THAT(first(run.result(), 3), ElementsAre(5, 10, 253));
}

TEST(Execution, LanesPartAndMeetAgainInSubgroupsOfEverySize) {
  for (const uint32_t size : {4U, 32U, 128U}) {
    const ShaderRun run{.body = R"(
      uint sum = 0;
      for (uint i = 0; ; ++i) {
        if (i == lane % 4) break;
        if (i == 1) continue;
        switch (i) { case 0: sum += 1; case 7: sum += 10; break; default: sum += 100; }
      }
      words[lane] = subgroupAdd(sum + odd(lane)) * 4 / gl_SubgroupSize;)",
                        .declarations = "uint odd(uint x) { if (x % 2 == 0) return 0; return 1000; }",
                        .width = size,
                        .options = {size}};
    EXPECT_THAT(first(run.result(), size), Each(2133));
  }
}

TEST(Execution, SubgroupOperationsSeeOnlyActiveLanes) {
  const ShaderRun run{R"(
    if (lane % 4 != 1) return;
    words[lane / 4] = subgroupExclusiveAdd(lane);
    words[4] = subgroupBallot(lane > 1).x;
    words[5] = subgroupBroadcastFirst(lane) + 10 * subgroupShuffle(lane, 9);
    words[6] = uint(subgroupAll(lane > 0)) + 10 * subgroupBallotFindMSB(subgroupBallot(true));)"};
  EXPECT_THAT(first(run.result(), 7), ElementsAre(0, 1, 6, 15, 0x2220, 91, 131));
}

TEST(Execution, AtomicsAndBarriers) {
  const ShaderRun run{"if (lane == 0) s = 0; barrier(); atomicAdd(s, lane); barrier(); atomicMax(words[0], s + lane);",
                      "shared uint s;", 40};
  EXPECT_EQ(run.result()[0], 780 + 39);
}

TEST(Execution, SpecializationSizesArrays) {
  ShaderRun run{"uint a[N * 2]; words[0] = a.length();", "layout(constant_id = 3) const uint N = 1;", 1};
  run.specialization[3] = {std::byte{21}, {}, {}, {}};
  EXPECT_EQ(run.result()[0], 42);
}

TEST(Execution, PhisReadEachOthersOldValues) {
  ShaderRun run;
  run.assembly = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %buffer
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %block = OpTypeStruct %uint
    %to_block = OpTypePointer StorageBuffer %block
    %buffer = OpVariable %to_block StorageBuffer
    %five = OpConstant %uint 5
    %nine = OpConstant %uint 9
    %main = OpFunction %void None %action
    %start = OpLabel
    OpBranch %loop
    %loop = OpLabel
    %x = OpPhi %uint %five %start %y %loop
    %y = OpPhi %uint %nine %start %x %loop
    %again = OpIEqual %bool %x %five
    OpLoopMerge %end %loop None
    OpBranchConditional %again %loop %end
    %end = OpLabel
    %value = OpCompositeConstruct %block %y
    OpStore %buffer %value
    OpReturn
    OpFunctionEnd)";
  EXPECT_EQ(run.result()[0], 5);
}

TEST(Execution, AWorkgroupMultipliesTogether) {
  const ShaderRun run{R"(
    W(float16_t, A) a = W(float16_t, A)(2);
    W(float, Accumulator) c = coopMatMulAdd(a, W(float16_t, B)(3), W(float, Accumulator)(a.length()));
    coopMatStore(c, floats, 0, 16, ROWS);)",
                      "#define W(T, use) coopmat<T, gl_ScopeWorkgroup, 16, 16, gl_MatrixUse##use>", 64};
  EXPECT_THAT(first(run.result(), 256), Each(bits(16 * 6 + 4)));
}

// Each word of the buffer is its own index, so an element tells where it came from.
uint32_t loaded(uint32_t element, const std::string& mode, const std::string& statements,
                const std::string& more = "") {
  const std::string clamp = "gl_CooperativeMatrixClampMode" + mode + "NV";
  const ShaderRun run{"tensorLayoutNV<2, " + clamp + "> t = createTensorLayoutNV(2, " + clamp + ");" + statements +
                          "U m = U(9999); coopMatLoadTensorNV(m, words, 0, t" + more +
                          "); coopMatStore(m, words, 0, 16, ROWS);",
                      R"(
    #define DIMENSIONS(a, b) t = setTensorLayoutDimensionNV(t, a, b);
    #define SLICE(a, b) t = sliceTensorLayoutNV(t, a, 16, b, 16);
    layout(buffer_reference, buffer_reference_align = 4) buffer Block { uint index; };
    uint digits(const in Block b, const in uint at[2], const in uint within[2]) {
      return b.index * 10000 + at[0] * 1000 + at[1] * 100 + within[0] * 10 + within[1];
    })"};
  return run.result()[element];
}

TEST(TensorAddressing, SlicesAndViews) {
  constexpr uint32_t element = 3 * 16 + 5;
  const std::string sliced = "DIMENSIONS(20, 24) SLICE(2, 4)";
  const std::string clip = ", setTensorViewClipNV(createTensorViewNV(2), 1, 8, 2, 8)";
  EXPECT_EQ(loaded(element, "Undefined", sliced), 129);
  EXPECT_EQ(loaded(element, "Undefined", sliced, ", createTensorViewNV(2, false, 1, 0)"), 175);
  EXPECT_EQ(loaded(element, "Undefined", sliced, clip), 79);
  EXPECT_EQ(loaded(0, "Undefined", sliced, clip), 9999);
  EXPECT_EQ(loaded(element, "Undefined", "DIMENSIONS(16, 16)",
                   ", setTensorViewDimensionsNV(createTensorViewNV(3, true, 1, 2, 0), 4, 8, 8)"),
            77);
  EXPECT_EQ(loaded(element, "Undefined", "t = setTensorLayoutBlockSizeNV(t, 1, 32); DIMENSIONS(16, 64) SLICE(0, 32)",
                   ", digits"),
            73105);
}

TEST(TensorAddressing, ClampModes) {
  const std::string overhanging = "DIMENSIONS(20, 24) SLICE(-3, 12) t = setTensorLayoutClampValueNV(t, 1234);";
  EXPECT_EQ(loaded(15, "Constant", overhanging), 1234);
  EXPECT_EQ(loaded(15, "ClampToEdge", overhanging), 23);
  EXPECT_EQ(loaded(15, "Repeat", overhanging), 411);
  EXPECT_EQ(loaded(15, "MirrorRepeat", overhanging), 91);
}

}  // namespace
}  // namespace coopcheck::driver
