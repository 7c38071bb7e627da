// A variation that changes nothing would prove nothing, so each one is shown to differ from the usual driver.
#include <bit>
#include <map>
#include <set>

#include "framework/model/errors.hpp"
#include "shader_run.hpp"

namespace coopcheck::driver {
namespace {

// The usual driver and all the named variations must give different results.
void expect_distinct(ShaderRun run, const std::vector<std::string>& variations) {
  std::map<Words, std::string> seen{{run.result(), "the usual driver"}};
  for (const std::string& variation : variations) {
    run.variation = variation;
    const auto [other, is_new] = seen.emplace(run.result(), variation);
    EXPECT_TRUE(is_new) << variation << " acts like " << other->second;
  }
}

TEST(Variation, ElementsLieElsewhere) {
  expect_distinct({"U m; coopMatLoad(m, words, 0, 16, ROWS); words[lane] = m[1] + 1000 * m.length();"},
                  {"components_by_column", "components_scrambled", "components_replicated", "components_padded"});
  expect_distinct(
      {"U m; coopMatLoad(m, words, 0, 16, ROWS); words[lane] = m[1];", "", 32, "", "", test_device(), {}, {32}},
      {"components_by_column", "components_in_runs"});
}

TEST(Variation, SumsDiffer) {
  expect_distinct({R"(
    A a; B b;
    for (int i = 0; i < a.length(); ++i) a[i] = float16_t(exp2(9 * sin(i + 16 * lane)) * cos(i * lane));
    for (int i = 0; i < b.length(); ++i) b[i] = float16_t(exp2(9 * cos(lane + 16 * i)));
    coopMatStore(coopMatMulAdd(a, b, C(0.1)), floats, 0, 16, ROWS);)"},
                  {"sum_sequential", "sum_backwards", "sum_truncating", "sum_like_volta", "sum_like_ampere",
                   "sum_like_hopper", "sum_like_cdna2"});
}

TEST(Variation, HopperKeeps25FractionBits) {
  // 1, and 16 products of 2^-exponent.
  const auto sum = [](int exponent, const std::string& variation) {
    ShaderRun run{"coopMatStore(coopMatMulAdd(A(exp2(-12.0)), B(exp2(12.0 - " + std::to_string(exponent) +
                  ")), C(1)), floats, 0, 16, ROWS);"};
    run.variation = variation;
    return std::bit_cast<float>(run.result()[0]);
  };
  EXPECT_EQ(sum(25, "sum_like_hopper"), 1 + 0x1p-21F);
  EXPECT_EQ(sum(26, "sum_like_hopper"), 1);
  EXPECT_EQ(sum(26, ""), 1 + 0x1p-22F);
}

TEST(Variation, ArithmeticRoundsAndFlushes) {
  expect_distinct({"floats[lane] = floats[lane] * 2; floats[16 + lane] = float(lane) / 7;"},
                  {"flush_subnormals", "round_toward_zero", "round_to_other_neighbour", "approximate_functions"});
}

TEST(Variation, SubgroupsAreFormedAndScheduledOtherwise) {
  expect_distinct(
      {"for (uint i = 0; i < 9; ++i) words[1 + lane] += words[0]++ + 100 * gl_SubgroupSize + gl_SubgroupInvocationID;",
       "", 32},
      {"smallest_subgroups", "largest_subgroups", "schedule_backwards", "schedule_interleaved",
       "invocations_reversed"});
  const ShaderRun pinned{.body = "words[0] = gl_SubgroupSize;", .variation = "smallest_subgroups", .options = {16}};
  EXPECT_EQ(pinned.result()[0], 16);
}

TEST(Variation, StrayAccessesHaveSeveralAnswers) {
  ShaderRun run{.body =
                    "U m; coopMatLoad(m, words, 256, 16, ROWS); coopMatStore(m, words, 0, 16, ROWS);"
                    "quads[70] = quads[200];",
                .declarations = "layout(binding = 0) buffer Quads { uvec4 quads[]; };",
                .disabled = {},
                .robustness = Robustness::buffer_access,
                .range_words = 408};
  expect_distinct(run, {"stray_access_wraps", "stray_access_reaches_buffer", "stray_vectors_end_in_one",
                        "bounds_end_early", "bounds_of_whole_matrix"});
  run.robustness = Robustness::buffer_access2;
  const Words usual = run.result();
  run.variation = "stray_access_wraps,stray_vectors_end_in_one,bounds_end_early";
  EXPECT_EQ(run.result(), usual);
}

TEST(Variation, CallbacksAreCalledOtherwise) {
  expect_distinct(
      {"C m; coopMatLoad(m, floats, 0, 16, ROWS); coopMatReduceNV(m, m, gl_CooperativeMatrixReduceRowNV, less);"
       "coopMatPerElementNV(m, m, counted); coopMatStore(m, floats, 0, 16, ROWS);",
       "float less(const in float x, const in float y) { return x - y; }"
       "float counted(const in uint r, const in uint c, const in float x) { atomicAdd(words[300], 1); return x; }"},
      {"reduce_backwards", "callbacks_repeated"});
  // The two decoders disagree on purpose, and the slice cuts through a pair.
  expect_distinct({R"(
    tensorLayoutNV<2> t = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(createTensorLayoutNV(2), 1, 2), 16, 32);
    U m;
    coopMatLoadTensorNV(m, words, 0, sliceTensorLayoutNV(t, 0, 16, 1, 16), one, two);
    coopMatStore(m, words, 0, 16, ROWS);)",
                   R"(
    layout(buffer_reference, buffer_reference_align = 4) buffer Block { uint x; };
    uint one(const in Block b, const in uint at[2], const in uint within[2]) { return 1; }
    uvec2 two(const in Block b, const in uint at[2], const in uint within[2]) { return uvec2(2); })"},
                  {"vector_decoder_always", "vector_decoder_never", "vector_decoder_sometimes"});
}

TEST(Behaviour, AnUnknownNameListsTheKnownOnes) {
  EXPECT_THAT([] { Behaviour::parse("", "flush_subnormals,typo"); },
              testing::ThrowsMessage<UsageError>(testing::ContainsRegex("'typo'.*sum_like_hopper")));
}

TEST(Behaviour, NamesAreUnique) {
  std::set<std::string_view> names;
  for (const auto traits : {all_faults(), all_variations()}) {
    for (const Trait& trait : traits) EXPECT_TRUE(names.insert(trait.name).second) << trait.name;
  }
}

}  // namespace
}  // namespace coopcheck::driver
