// Each wrong shader must be diagnosed, with its rule and its instruction. Many have a correct twin that must not be.
#include "shader_run.hpp"

namespace coopcheck::driver {
namespace {

void expect_diagnosis(const ShaderRun& run, const std::string& rule, const std::string& instruction = "") {
  EXPECT_THAT(run.diagnosis(), testing::ContainsRegex(rule + ": " + instruction)) << run.body;
}

void expect_clean(const ShaderRun& run) { EXPECT_EQ(run.diagnosis(), "") << run.body; }

TEST(Diagnosis, OutOfBounds) {
  expect_diagnosis({"words[1024] = 1;"}, "out-of-bounds", "OpStore");
  expect_diagnosis({"words[0] = words[int(lane) - 1];"}, "out-of-bounds", "OpLoad");
  expect_diagnosis({"uint a[4] = {1, 2, 3, 4}; words[lane] = a[lane];"}, "out-of-bounds", "OpLoad");
  expect_diagnosis({"s[lane] = 1;", "shared uint s[15];"}, "out-of-bounds", "OpStore");
  expect_diagnosis({"U m = U(1); words[0] = m[m.length() + lane];"}, "out-of-bounds", "OpLoad");
  expect_diagnosis({"U m; coopMatLoad(m, words, 772, 16, ROWS);"}, "out-of-bounds", "OpCooperativeMatrixLoadKHR");
  expect_clean({"U m; coopMatLoad(m, words, 768, 16, ROWS);"});
  expect_diagnosis(
      {"U m; coopMatLoad(m, sized, 4, 16, ROWS);", "layout(binding = 0) buffer Sized { uint sized[256]; };"},
      "out-of-bounds", "OpCooperativeMatrixLoadKHR");
}

TEST(Diagnosis, KeepingGoingHearsEachViolationOnceAndFinishesTheWork) {
  std::vector<std::string> rules;
  const ShaderRun run{.body = R"(
      for (int i = 0; i < 3; ++i) words[1024 + lane] = words[2000];
      s[0] = lane;
      words[lane] = 5 + s[lane + 16];
      coopMatStore(MATRIX(uint, 8, 8, Accumulator)(7), words, 17, 8, ROWS);)",
                      .declarations = "shared uint s[16];",
                      .keep_going = [&](const std::string& rule, const std::string&) { rules.push_back(rule); }};
  const Words words = run.result();
  using testing::HasSubstr;
  EXPECT_THAT(rules, testing::ElementsAre(HasSubstr("10163"), HasSubstr("bounds"), HasSubstr("bounds"),
                                          HasSubstr("race"), HasSubstr("bounds"), HasSubstr("08986")));
  EXPECT_EQ(words[15], 5U);
  EXPECT_EQ(words[17], 7U);
}

TEST(Diagnosis, AStoresLinesMustNotOverlap) {
  expect_diagnosis({"coopMatStore(U(1), words, 0, 12, ROWS);"}, "data-race", "OpCooperativeMatrixStoreKHR");
  expect_clean({"U m; coopMatLoad(m, words, 0, 12, ROWS);"});
}

TEST(Diagnosis, RacesInBuffersAreSoughtOnRequest) {
  for (const char* body :
       {"words[0] = 1;", "coopMatStore(U(1), words, 0, 16, ROWS); coopMatStore(U(2), words, 4, 16, ROWS);",
        "words[lane] = words[15 - lane];"}) {
    expect_clean({body});
    expect_diagnosis({.body = body, .watches_buffers = true}, "data-race");
  }
  ShaderRun run{.body = "own[lane] += own[99]; barrier(); own[15 - lane] = 1;",
                .declarations = "layout(binding = 0) workgroupcoherent buffer Own { uint own[]; };",
                .watches_buffers = true};
  expect_diagnosis(run, "data-race");
  run.body = "own[lane] += own[99]; memoryBarrierBuffer(); barrier(); own[15 - lane] = 1;";
  expect_clean(run);
}

TEST(Diagnosis, MatricesNeedBothRobustnessSwitches) {
  ShaderRun run{.body = "coopMatStore(U(1), words, 1000, 16, ROWS);", .robustness = Robustness::buffer_access};
  expect_diagnosis(run, "out-of-bounds");
  run.disabled = {};
  expect_clean(run);
  run.robustness = Robustness::none;
  expect_diagnosis(run, "out-of-bounds");
}

TEST(Diagnosis, MisalignedAccess) {
  expect_diagnosis({"U m; coopMatLoad(m, words, 2, 16, ROWS);"}, "08986", "OpCooperativeMatrixLoadKHR");
  expect_diagnosis({"coopMatStore(U(1), words, 0, 18, ROWS);"}, "08986", "OpCooperativeMatrixStoreKHR");
  expect_diagnosis({"coopMatStore(U(1), words, 0, 0, ROWS);"}, "matrix-operands", "OpCooperativeMatrixStoreKHR");
  expect_diagnosis({"uint64_t at = words[16]; Far far = Far(at); words[0] = far.x;",
                    "layout(buffer_reference) buffer Far { uint x; };"},
                   "11819");
}

TEST(Diagnosis, WhatTheDeviceDoesNotAdvertise) {
  ShaderRun wide{"MATRIX(float, 32, 16, Accumulator) m; coopMatLoad(m, words, 0, 16, ROWS);"};
  expect_diagnosis(wide, "10163", "OpTypeCooperativeMatrixKHR");
  wide.disabled = {};
  expect_clean(wide);
  wide.device.limits.flexible_dimensions_max_dimension = 16;
  expect_diagnosis(wide, "10167");
  // Only the saturating form is advertised.
  expect_diagnosis({"S m = coopMatMulAdd(MATRIX(int8_t, 16, 32, A)(1), MATRIX(int8_t, 32, 16, B)(1), S(0));"}, "10060",
                   "OpCooperativeMatrixMulAddKHR");
  expect_diagnosis({.body = "halves[0] += 1.0hf;", .disabled = {Feature::shader_float16}}, "08740",
                   "OpCapability Float16");
  expect_diagnosis({"s[0] = 1;", "shared uint s[8193];"}, "06530");
}

TEST(Diagnosis, WrongWorkgroupSize) {
  expect_diagnosis({.body = "U m = U(1);", .width = 24}, "08987");
  expect_diagnosis({.body = "U m = U(1);", .minor_version = 5}, "10770");
  expect_diagnosis({.width = 512}, "06429");
  expect_diagnosis({.width = 24, .options = {.require_full_subgroups = true}}, "02759");
  const std::string whole = "coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator> m; m[0] = 1;";
  expect_clean({.body = whole, .width = 64});
  expect_diagnosis({.body = whole, .width = 48}, "10169");
  expect_diagnosis({.body = whole, .disabled = {Feature::nv2_workgroup_scope}}, "10164");
  expect_diagnosis({whole + "s[0] = 1;", "shared uint s[8192];"}, "10168");
}

TEST(Diagnosis, DivergentOrNonUniform) {
  expect_diagnosis({"U m; if (lane < 8) coopMatLoad(m, words, 0, 16, ROWS);"}, "divergent",
                   "OpCooperativeMatrixLoadKHR");
  expect_diagnosis({"U m = U(1); if (lane == 3) return; m = m + m;"}, "divergent");
  expect_clean({"U m = U(1); if (lane < 8) m[0] = 2; coopMatStore(m, words, 0, 16, ROWS);"});
  expect_diagnosis({.body = "if (gl_SubgroupID == 1) barrier();", .width = 32}, "divergent", "OpControlBarrier");
  expect_diagnosis({"U m; coopMatLoad(m, words, 4 * lane, 16, ROWS);"}, "non-uniform", "OpCooperativeMatrixLoadKHR");
  expect_diagnosis({"U m; coopMatLoad(m, words, 0, 4 * lane, ROWS);"}, "non-uniform", "OpCooperativeMatrixLoadKHR");
  expect_diagnosis({"U m = U(lane);"}, "non-uniform", "OpCompositeConstruct");
  expect_diagnosis({"U m = U(1) * lane;"}, "non-uniform", "OpMatrixTimesScalar");
  expect_clean({.body = "U m = U(gl_SubgroupID);", .width = 32});
  expect_diagnosis({.body = "W m = W(gl_SubgroupID);",
                    .declarations = "#define W coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator>",
                    .width = 32},
                   "non-uniform");
}

TEST(Diagnosis, MissingBarrier) {
  const auto check = [](const std::string& before, const std::string& barrier, const std::string& after,
                        uint32_t width) {
    expect_diagnosis({before + after, "shared uint s[256];", width}, "data-race");
    expect_clean({before + barrier + after, "shared uint s[256];", width});
  };
  check("s[lane] = 1;", "subgroupBarrier();", "words[lane] = s[lane ^ 1];", 16);
  check("s[lane] = 1; subgroupBarrier();", "barrier();", "uint x = s[lane ^ 16];", 32);
  check("s[lane] = 1; barrier(); words[lane] = s[lane ^ 1];", "barrier();", "s[lane] = 2;", 16);
  check("coopMatStore(U(1), s, 0, 16, ROWS);", "subgroupBarrier();", "words[lane] = s[lane];", 16);
  check("coopMatStore(U(1), s, 0, 16, ROWS);", "subgroupBarrier();", "U m; coopMatLoad(m, s, 0, 16, ROWS);", 16);
  check("U m; coopMatLoad(m, s, 0, 16, ROWS);", "barrier();", "coopMatStore(m, s, 0, 16, ROWS);", 16);
  check("if (lane == 0) s[0] = 0;", "barrier();", "atomicAdd(s[0], 1);", 32);
  check("s[lane] = 1; controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);", "barrier();", "words[0] = s[0];",
        32);
}

TEST(Diagnosis, UndefinedValues) {
  expect_diagnosis({"uint x; words[0] = x + 1;"}, "undefined-value", "OpStore");
  expect_diagnosis({"uint x; if (x == 0) words[0] = 1;"}, "undefined-value", "OpBranchConditional");
  expect_diagnosis({"uint x; words[0] = words[x];"}, "undefined-value", "OpLoad");
  expect_diagnosis({"words[lane] = s[lane];", "shared uint s[16];"}, "undefined-value", "OpStore");
  expect_diagnosis({"words[lane] = 1 << (lane + 17);"}, "undefined-value", "OpStore");
  expect_diagnosis({"floats[lane] = sqrt(float(lane) - 1);"}, "undefined-value", "OpStore");
  expect_diagnosis({"if (lane < 8) words[lane] = subgroupShuffle(lane, 9);"}, "undefined-value", "OpStore");
  expect_diagnosis({"A a; coopMatStore(coopMatMulAdd(a, B(1), C(0)), words, 0, 16, ROWS);"}, "undefined-value",
                   "OpCooperativeMatrixStoreKHR");
  expect_clean(
      {"uint x; if (lane < 8) x = 1; s[lane] = x; words[lane] = mix(0u, s[lane], lane < 8);", "shared uint s[16];"});
}

TEST(Diagnosis, UndefinedArithmetic) {
  expect_diagnosis({"words[lane] = 1 / lane;"}, "undefined-arithmetic", "OpUDiv");
  expect_diagnosis({"S m = S(1 << 31); m = m / S(-1);"}, "undefined-arithmetic", "OpSDiv");
  expect_diagnosis({"C c = C(-1); U m = U(c);"}, "undefined-arithmetic", "OpConvertFToU");
  ShaderRun overflow{
      "S m = coopMatMulAdd(MATRIX(int16_t, 16, 16, A)(32767), MATRIX(int16_t, 16, 16, B)(32767), S(0),"
      "gl_MatrixOperandsSaturatingAccumulation);"};
  overflow.device.entries = {{16, 16, 16, Component::s16, Component::s16, Component::s32, Component::s32, true}};
  expect_diagnosis(overflow, "undefined-arithmetic", "OpCooperativeMatrixMulAddKHR");
  expect_clean({"A a = A(1.0 / float(words[0])); coopMatStore(coopMatMulAdd(a, B(0), C(0)), words, 0, 16, ROWS);"});
}

TEST(Diagnosis, TensorAddressing) {
  const std::string plain = "U m; tensorLayoutNV<2> t = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 16, 16);";
  const std::string load = "coopMatLoadTensorNV(m, words, 0, t);";
  const std::string store = "coopMatStoreTensorNV(U(1), words, 0, t);";
  expect_clean({plain + load + store});
  expect_diagnosis({plain + "coopMatLoadTensorNV(m, words, 2, t);"}, "tensor-addressing",
                   "OpCooperativeMatrixLoadTensorNV");
  expect_diagnosis({plain + "t = sliceTensorLayoutNV(t, 1, 16, 0, 16);" + load}, "out-of-bounds");
  expect_diagnosis({plain + "t = sliceTensorLayoutNV(t, lane, 1, 0, 16);" + load}, "non-uniform");
  expect_diagnosis({plain + "t = createTensorLayoutNV(2);" + load}, "tensor-addressing");
  expect_diagnosis({plain + "t = setTensorLayoutStrideNV(t, 1, 16);"}, "tensor-addressing",
                   "OpTensorLayoutSetStrideNV");
  expect_diagnosis({plain + "t = sliceTensorLayoutNV(t, 0, 8, 0, 16);" + store}, "data-race");
  expect_diagnosis({plain + "t = setTensorLayoutBlockSizeNV(t, 1, 2);" + store}, "tensor-addressing");
}

TEST(Diagnosis, Callbacks) {
  const std::string decoders = R"(
    layout(buffer_reference, buffer_reference_align = ALIGNMENT) buffer Block { uint x; };
    uint one(const in Block b, const in uint at[2], const in uint within[2]) { return b.x; }
    uvec2 two(const in Block b, const in uint at[2], const in uint within[2]) { return uvec2(b.x); })";
  const std::string aligned = "#define ALIGNMENT 4" + decoders;
  const std::string load =
      "U m; tensorLayoutNV<2> t = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 16, 16);"
      "coopMatLoadTensorNV(m, words, 0, t, one";
  expect_clean({load + ");", aligned});
  expect_diagnosis({load + ");", "#define ALIGNMENT 8" + decoders}, "06315", "OpLoad");
  expect_diagnosis({.body = load + ");", .declarations = aligned, .addressable = false}, "11819");
  expect_diagnosis({load + ", two);", aligned}, "12429");
  expect_diagnosis(
      {"C m = C(1); coopMatReduceNV(m, m, gl_CooperativeMatrixReduceRowNV, f);",
       "float g(float x) { return subgroupAdd(x); } float f(const in float x, const in float y) { return g(x); }"},
      "tangled-callback", "OpGroupNonUniformFAdd");
  expect_diagnosis(
      {"C m = C(1); MATRIX(float, N, N, Accumulator) r; coopMatReduceNV(r, m, gl_CooperativeMatrixReduce2x2NV, f);",
       "layout(constant_id = 0) const uint N = 16;"
       "float f(const in float x, const in float y) { return x + y; }"},
      "matrix-operands", "OpCooperativeMatrixReduce");
}

TEST(Diagnosis, ArrayConversions) {
  const std::string extract = "uint line[16]; U m = U(1); coopmatToVectorQCOM(m, line);";
  expect_clean({extract + "words[lane] = line[0];"});
  expect_diagnosis({.body = extract + "words[lane] = line[0];", .width = 32, .options = {32}}, "undefined-value");
  expect_diagnosis({.body = extract, .options = {8}}, "array-conversion", "OpCompositeExtractCoopMatQCOM");
  expect_diagnosis({extract + "uint part[8]; extractSubArrayQCOM(line, 4, part);"}, "12354", "OpExtractSubArrayQCOM");
  expect_diagnosis({extract + "uint part[8]; extractSubArrayQCOM(line, int(words[16]), part);"}, "out-of-bounds");
  expect_diagnosis({extract + "uint part[4]; extractSubArrayQCOM(line, 4, part);"}, "12353");
  expect_diagnosis({"uint line[24], part[8]; extractSubArrayQCOM(line, 0, part);"}, "12352");
}

TEST(Diagnosis, NamesAnInstructionThatItLacks) {
  expect_diagnosis({"imageStore(picture, ivec2(0), vec4(0));", "layout(binding = 1, r32f) uniform image2D picture;"},
                   "not-implemented", "OpTypeImage");
}

}  // namespace
}  // namespace coopcheck::driver
