#include "framework/shader/idioms.hpp"

#include <gmock/gmock.h>

#include "framework/model/errors.hpp"
#include "framework/shader/glsl.hpp"
#include "framework/shader/rewrite/rewrite.hpp"

namespace coopcheck::idioms_test {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using testing::Not;

Spirv module_of(const std::string& code) {
  return compile_glsl(R"(#version 460
#include "support/common.glsl"
layout(binding = 0) buffer Data { float data[]; };
layout(push_constant) uniform Push { uint count; };
#define M coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
)" + code,
                      {{"WORKGROUP_SIZE", "32"}}, 6);
}

std::set<std::string> words_of(const Spirv& module) {
  std::set<std::string> words;
  for (const Idiom& idiom : idioms_of(module)) words.insert(idiom.words);
  return words;
}

std::set<std::string> words_after(const Spirv& module, const Respelling& respelling) {
  Pipeline pipeline;
  respell(pipeline, respelling);
  const Spirv changed = rewritten(module, pipeline);
  validate(changed, false);
  return words_of(changed);
}

TEST(Idioms, AreSeenThroughArraysAndCalls) {
  const Spirv module = module_of(R"(
M negated(M m) { return -m; }
void main() {
  M m[2];
  if (count > 1) for (uint i = 0; i < count; ++i) coopMatLoad(m[i], data, i * 256, count, ROW_MAJOR);
  coopMatStore(negated(m[1]), data, 0, 16, ROW_MAJOR);
})");
  EXPECT_THAT(words_of(module),
              testing::UnorderedElementsAre(
                  "OpFNegate takes an accumulator from OpCooperativeMatrixLoadKHR",
                  "OpCooperativeMatrixStoreKHR takes an accumulator from OpFNegate",
                  "OpCooperativeMatrixLoadKHR in a loop in a branch", "OpCooperativeMatrixStoreKHR in straight code",
                  "a load's layout from OpConstant", "a load's stride from OpLoad PushConstant",
                  "a load's offset into StorageBuffer from OpIMul", "a store's layout from OpConstant",
                  "a store's stride from OpConstant", "a store's offset into StorageBuffer from OpConstant"));
}

TEST(Idioms, TellTheSpellingsOfComponentsApart) {
  const Spirv module = module_of(R"(
void main() {
  M from = M(1);
  M to;
  for (int i = 0; i < to.length(); ++i) to[i] = from[3] * data[0];
  coopMatStore(to, data, 0, 16, ROW_MAJOR);
})");
  EXPECT_THAT(words_of(module), IsSupersetOf({"a component read at a literal index", "a component read into OpFMul",
                                              "a component write at a computed index", "a component write from OpFMul",
                                              "a matrix is never written whole"}));
  EXPECT_THAT(words_of(module), Not(Contains("a component read at index 0")));
}

TEST(Idioms, ADamagedModuleIsAnErrorOrHasSome) {
  const Spirv whole = module_of("void main() { M m = M(data[0]); m[1] = 2; coopMatStore(m, data, 0, 16, ROW_MAJOR); }");
  size_t refused = 0;
  for (size_t at = 0; at < whole.size(); ++at) {
    Spirv damaged = whole;
    damaged[at] ^= 1U << (at % 4);
    try {
      idioms_of(damaged);
    } catch (const SuiteError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_THROW(idioms_of({}), SuiteError);
}

Spirv rewritable() {
  return module_of(R"(
void main() {
  M m;
  if (count > 0 && data[0] > 0) coopMatLoad(m, data, count, 16, ROW_MAJOR);
  m[1] = m[0];
  coopMatStore(-(m + M(0)) * M(2), data, 256, count, ROW_MAJOR);
})");
}

TEST(Rewrites, EachGivesItsSpelling) {
  using enum Rewrite;
  for (const auto& [rewrite, idiom] : {std::pair{null, "OpFAdd takes an accumulator from OpConstantNull"},
                                       {specialized, "OpFMul takes an accumulator from OpSpecConstantComposite"},
                                       {undefined, "OpFAdd takes an accumulator from OpUndef"},
                                       {detours, "a load's stride from OpSelect"}}) {
    EXPECT_THAT(words_of(rewritable()), Not(Contains(idiom)));
    EXPECT_THAT(words_after(rewritable(), {{rewrite}}), Contains(idiom));
  }
  Pipeline pipeline;
  respell(pipeline, {{composite, ssa}});
  EXPECT_THAT(disassemble(rewritten(rewritable(), pipeline)),
              testing::AllOf(testing::HasSubstr("OpCompositeInsert"), Not(testing::HasSubstr("OpStore"))));
}

TEST(Rewrites, SeedsGoThroughEveryNestAndEveryDetour) {
  const Spirv module = rewritable();
  std::set<std::string> all;
  for (uint32_t seed = 0; seed < detour_count; ++seed)
    all.merge(words_after(module, {{Rewrite::detours, Rewrite::nested}, seed}));
  const auto count = [&](std::string_view start) {
    return std::ranges::count_if(all, [&](const std::string& words) { return words.starts_with(start); });
  };
  EXPECT_EQ(count("OpCooperativeMatrixStoreKHR in"), 2 + 4 + 8);
  EXPECT_EQ(count("a store's stride from"), detour_count);
}

}  // namespace
}  // namespace coopcheck::idioms_test
