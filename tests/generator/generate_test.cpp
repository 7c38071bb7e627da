#include "cases/generated/generate.hpp"

#include <gmock/gmock.h>

#include "cases/generated/contents.hpp"
#include "cases/generated/evaluate.hpp"
#include "cases/generated/recipe.hpp"
#include "cli/fuzz/shrink.hpp"
#include "framework/judge/soundness.hpp"
#include "framework/shader/glsl.hpp"
#include "framework/shader/module.hpp"
#include "framework/shader/sources.hpp"
#include "tests/support/varied_device.hpp"

namespace coopcheck::generator {
namespace {

std::vector<NamedProgram> programs(const Capabilities& device, uint64_t seeds, const Recipe& recipe = {}) {
  std::vector<NamedProgram> all;
  for (const Entry& entry : usable_entries(device)) {
    for (uint64_t seed = 0; seed < seeds && suits(recipe, entry); ++seed) {
      all.push_back(program_from_seed(device, entry, seed, recipe));
    }
  }
  return all;
}

void expect_admitted(const Capabilities& device, const NamedProgram& named) {
  const Case test = case_of(device, named);
  Random random(test.name, 0);
  EXPECT_NO_THROW(admit(translate(*test.pipeline), *test.pipeline, device)) << print(named.program).text;
  EXPECT_NO_THROW(require_sound(test.prepare(random))) << test.name;
}

TEST(Generate, ProgramsCompileValidateAndFitTheDevice) {
  const Capabilities device = varied_device();
  EXPECT_EQ(usable_entries(device).size(), device.entries.size() - 1);
  for (const NamedProgram& named : programs(device, 12)) expect_admitted(device, named);
}

const std::vector<Recipe> newer_recipes{
    {Kind::shaped}, {Kind::staged}, {Kind::respelled}, {Kind::array, 64}, {Kind::chain, 16}};

TEST(Recipes, ProgramsAndTheirEditsCompileAndKeepTheirNames) {
  const Capabilities device = varied_device();
  Random random(1);
  for (const Recipe& recipe : newer_recipes) {
    for (NamedProgram named : programs(device, 1, recipe)) {
      expect_admitted(device, named);
      for (int step = 0; step < 30; ++step) {
        const NamedProgram candidate = edited(named, random.below(500));
        if (is_valid(candidate.program, device)) named = candidate;
      }
      expect_admitted(device, named);
      const std::string name = case_of(device, named).name;
      EXPECT_TRUE(program_named(device, name)) << name;
    }
  }
}

std::set<std::string_view> constructs_of(const Recipe& recipe) {
  std::set<std::string_view> constructs;
  for (const NamedProgram& named : programs(varied_device(), 16, recipe)) {
    constructs.merge(contents_of(named.program).constructs);
  }
  return constructs;
}

TEST(Recipes, EachHoldsItsClass) {
  using testing::IsSupersetOf;
  EXPECT_THAT(constructs_of({Kind::shaped}),
              IsSupersetOf({"constant select", "constant arithmetic", "constant comparison", "specialized array length",
                            "specialized shared length", "specialized workgroup size"}));
  EXPECT_THAT(constructs_of({Kind::staged}),
              IsSupersetOf({"staged load", "staged store", "prefetch", "double buffering", "guard", "indexed lines",
                            "packed copy", "vector copy", "uniform buffer"}));
  EXPECT_THAT(constructs_of({Kind::array, 64}), IsSupersetOf({"large array", "array of arrays", "subgroup ID"}));
  EXPECT_THAT(constructs_of({Kind::chain, 16}),
              IsSupersetOf({"many multiplies", "unroll", "negate", "conversion", "component access", "staged load"}));
}

TEST(Recipes, WideProgramsHoldWhatNv2AddsAndKeepTheirNames) {
  using enum Component;
  Capabilities device = varied_device();
  device.flexible_entries = {half_entry, {32, 16, 16, f16, f16, f32, f32, false, Scope::workgroup, 128}};
  std::set<std::string_view> constructs;
  for (uint64_t seed = 0; seed < 24; ++seed) {
    const NamedProgram named = program_from_seed(device, device.flexible_entries[seed % 2], seed, {Kind::wide});
    expect_admitted(device, named);
    EXPECT_TRUE(program_named(device, case_of(device, named).name)) << seed;
    constructs.merge(contents_of(named.program).constructs);
  }
  EXPECT_THAT(constructs,
              testing::IsSupersetOf({"workgroup scope", "flexible dimensions", "tensor", "decoder", "clamped tensor",
                                     "literal component index", "matrix made of components", "nesting"}));
}

TEST(Recipes, AFailureShrinksToTheRewriteThatItNeeds) {
  const Capabilities device = varied_device();
  NamedProgram named = program_from_seed(device, half_entry, 0, {Kind::respelled});
  named.program.respelling.rewrites = {Rewrite::null, Rewrite::nested, Rewrite::ssa};
  const Shrunk shrunk = shrink(device, named, [](const NamedProgram& candidate) {
    return candidate.program.respelling.rewrites.contains(Rewrite::nested);
  });
  EXPECT_THAT(shrunk.named.program.respelling.rewrites, testing::ElementsAre(Rewrite::nested));
}

TEST(Recipes, TheSizeInANameIsTheProgramsSize) {
  const Capabilities device = varied_device();
  for (const NamedProgram& named : programs(device, 1, {Kind::array, 1024})) {
    EXPECT_EQ(std::ranges::max(named.program.variables, {}, &Variable::length).length, 1024);
  }
  for (const NamedProgram& named : programs(device, 2, {Kind::chain, 64})) {
    EXPECT_EQ(contents_of(named.program).multiplies, 64);
  }
  for (const std::string_view recipe : {"array0_1", "array24_1", "array2048_1", "chain1024_1", "chain_1", "array"}) {
    EXPECT_FALSE(program_named(device, "khr.generated/f16_f16_f16_f16_16x16x16/" + std::string(recipe) + "/00000000"));
  }
}

TEST(Recipes, AnArrayShrinksToTheLengthThatFails) {
  const Capabilities device = varied_device();
  const auto longest = [](const Program& program) {
    uint32_t length = 0;
    for (const uint32_t index : contents_of(program).variables)
      length = std::max(length, program.variables[index].length);
    return length;
  };
  const Shrunk shrunk = shrink(device, program_from_seed(device, half_entry, 0, {Kind::array, 1024}),
                               [&](const NamedProgram& candidate) { return longest(candidate.program) > 40; });
  EXPECT_EQ(longest(shrunk.named.program), 64);
  EXPECT_LE(contents_of(shrunk.named.program).statements, 3);
}

TEST(Recipes, ACampaignMixesAllAndFewAreLarge) {
  std::map<Kind, size_t> counts;
  const Capabilities device = varied_device();
  for (uint64_t seed = 0; seed < 1000; ++seed) ++counts[drawn_recipe(device, half_entry, seed, {}).kind];
  EXPECT_EQ(counts.size(), 6);
  EXPECT_LT(counts[Kind::array] + counts[Kind::chain], 100);
}

TEST(Generate, EveryEditThatIsValidCompiles) {
  const Capabilities device = varied_device();
  Random random(1);
  size_t compiled = 0;
  for (NamedProgram named : programs(device, 4)) {
    for (int step = 0; step < 30; ++step) {
      const NamedProgram candidate = edited(named, random.below(500));
      if (is_valid(candidate.program, device)) named = candidate;
    }
    compiled += named.edits.empty() ? 0 : 1;
    expect_admitted(device, named);
  }
  EXPECT_EQ(compiled, 40);
}

TEST(Generate, ProgramsHoldEveryConstructAndFewMultiplies) {
  std::set<std::string_view> constructs;
  size_t multiplying = 0;
  const std::vector<NamedProgram> all = programs(varied_device(), 24);
  for (const NamedProgram& named : all) {
    const Contents found = contents_of(named.program);
    constructs.insert(found.constructs.begin(), found.constructs.end());
    multiplying += found.multiplies > 0 ? 1 : 0;
    EXPECT_LE(found.multiplies, 3);
    EXPECT_FALSE(evaluate(named.program).stores.empty());
  }
  EXPECT_GT(multiplying, all.size() / 2);
  EXPECT_THAT(constructs, testing::UnorderedElementsAreArray<std::string_view>({"specialization constant",
                                                                                "push constant",
                                                                                "uniform buffer",
                                                                                "storage buffer",
                                                                                "subgroup ID",
                                                                                "loop counter",
                                                                                "array",
                                                                                "array in a struct",
                                                                                "array of structs",
                                                                                "global",
                                                                                "initializer",
                                                                                "add",
                                                                                "subtract",
                                                                                "multiply",
                                                                                "divide",
                                                                                "negate",
                                                                                "scale",
                                                                                "multiply-add",
                                                                                "conversion",
                                                                                "change of use",
                                                                                "swap",
                                                                                "aggregate copy",
                                                                                "shared memory",
                                                                                "workgroup barrier",
                                                                                "component access",
                                                                                "reduction",
                                                                                "transpose",
                                                                                "per-element operation",
                                                                                "call",
                                                                                "inout",
                                                                                "if",
                                                                                "switch",
                                                                                "fall-through",
                                                                                "loop",
                                                                                "unroll",
                                                                                "dont_unroll",
                                                                                "do-while",
                                                                                "break",
                                                                                "continue",
                                                                                "early return",
                                                                                "column-major",
                                                                                "reinterpreted array",
                                                                                "several subgroups"}));
}

TEST(Generate, ProgramsUseOnlyTheFeaturesOfTheDevice) {
  Capabilities device = varied_device();
  device.features = device.features.without(
      {Feature::nv2_reductions, Feature::nv2_conversions, Feature::nv2_per_element_operations, Feature::float8_matrix});
  for (const NamedProgram& named : programs(device, 12)) {
    EXPECT_TRUE(device.features.has_all(case_of(device, named).pipeline->features));
  }
}

TEST(Names, ANameMeansTheSameProgramOnAnyDeviceThatCanRunIt) {
  const Capabilities large = varied_device();
  Capabilities small = device_with({half_entry, large.entries[1]});
  small.features = small.features.without({Feature::nv2_reductions, Feature::nv2_conversions});
  small.limits.max_compute_shared_memory_size = 16384;
  size_t differing = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const Case test = case_of(small, program_from_seed(small, half_entry, seed));
    const std::optional<NamedProgram> found = program_named(large, test.name);
    if (!found) FAIL() << test.name;
    EXPECT_TRUE(*case_of(large, *found).pipeline == *test.pipeline) << test.name;
    differing += case_of(large, program_from_seed(large, half_entry, seed)).name != test.name ? 1 : 0;
  }
  EXPECT_GT(differing, 4);
}

TEST(Names, APlainProgramThatConvertsAWrappedSumIsValidButNotSound) {
  const Entry entry{16, 16, 16, Component::s8, Component::u8, Component::u32, Component::u32};
  const Expression product{
      .op = Operator::mul_add, .type = 2, .operands = {filled(0, {1}), filled(1, {1}), filled(2, {1})}};
  const Program program{
      .types = {{entry.a_type()}, {entry.b_type()}, {entry.c_type()}, {{Component::f32, Use::accumulator, 16, 16}}},
      .entries = {entry},
      .variables = {{.type = 3}},
      .functions = {{.body = {{.operands = {{.op = Operator::convert, .type = 3, .operands = {product}}}}}}}};
  EXPECT_TRUE(is_valid(program, varied_device()));
  EXPECT_FALSE(is_sound(program, varied_device()));
}

TEST(Names, ANameThatIsNoRecipeForItsHashMeansNothing) {
  const Capabilities device = varied_device();
  const std::string name = case_of(device, program_from_seed(device, half_entry, 7)).name;
  const std::string stem = "khr.generated/f16_f16_f16_f16_16x16x16/";
  ASSERT_THAT(name, testing::MatchesRegex(stem + "seed7/[0-9a-f]{8}"));
  EXPECT_TRUE(program_named(device, name));
  const std::string hash = name.substr(name.rfind('/'));
  const std::vector<std::string> endings{"seed7/00000000",
                                         "seed8" + hash,
                                         "seed07" + hash,
                                         "seed" + hash,
                                         "seed7/*",
                                         "seed7/?" + hash,
                                         "seed7/zz" + hash,
                                         "seed7/" + std::string(300, '0') + hash,
                                         ""};
  for (const std::string& ending : endings) EXPECT_FALSE(program_named(device, stem + ending)) << ending;
  EXPECT_FALSE(program_named(device_with({}), name));
}

}  // namespace
}  // namespace coopcheck::generator
