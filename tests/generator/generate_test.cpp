#include "cases/generated/generate.hpp"

#include <gmock/gmock.h>

#include "cases/generated/contents.hpp"
#include "cases/generated/evaluate.hpp"
#include "cases/generated/specimen.hpp"
#include "framework/judge/soundness.hpp"
#include "framework/shader/glsl.hpp"
#include "framework/shader/module.hpp"
#include "framework/shader/sources.hpp"
#include "tests/support/varied_device.hpp"

namespace coopcheck::generator {
namespace {

std::vector<Specimen> specimens(const Capabilities& device, uint64_t seeds) {
  std::vector<Specimen> all;
  for (const Entry& entry : usable_entries(device)) {
    for (uint64_t seed = 0; seed < seeds; ++seed) all.push_back(specimen_of(device, entry, seed));
  }
  return all;
}

void expect_admitted(const Capabilities& device, const Specimen& specimen) {
  const Case test = case_of(device, specimen);
  Random random(test.name, 0);
  EXPECT_NO_THROW(admit(translate(*test.pipeline), *test.pipeline, device)) << print(specimen.program).text;
  EXPECT_NO_THROW(require_sound(test.prepare(random))) << test.name;
}

TEST(Generate, ProgramsCompileValidateAndFitTheDevice) {
  const Capabilities device = varied_device();
  EXPECT_EQ(usable_entries(device).size(), device.entries.size() - 1);
  for (const Specimen& specimen : specimens(device, 12)) expect_admitted(device, specimen);
}

TEST(Generate, EveryEditThatIsValidCompiles) {
  const Capabilities device = varied_device();
  Random random(1);
  size_t compiled = 0;
  for (Specimen specimen : specimens(device, 4)) {
    for (int step = 0; step < 30; ++step) {
      const Specimen candidate = edited(specimen, random.below(500));
      if (is_valid(candidate.program, device)) specimen = candidate;
    }
    compiled += specimen.edits.empty() ? 0 : 1;
    expect_admitted(device, specimen);
  }
  EXPECT_EQ(compiled, 40);
}

TEST(Generate, ProgramsHoldEveryConstructAndFewMultiplies) {
  std::set<std::string_view> constructs;
  size_t multiplying = 0;
  const std::vector<Specimen> all = specimens(varied_device(), 24);
  for (const Specimen& specimen : all) {
    const Contents found = contents_of(specimen.program);
    constructs.insert(found.constructs.begin(), found.constructs.end());
    multiplying += found.multiplies > 0 ? 1 : 0;
    EXPECT_LE(found.multiplies, 3);
    EXPECT_FALSE(evaluate(specimen.program).stores.empty());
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
  for (const Specimen& specimen : specimens(device, 12)) {
    EXPECT_TRUE(device.features.has_all(case_of(device, specimen).pipeline->features));
  }
}

TEST(Generate, AStandaloneShaderIsTheModuleThatRan) {
  const Capabilities device = varied_device();
  const Specimen specimen = specimen_of(device, half_entry, 3);
  const Pipeline pipeline = *case_of(device, specimen).pipeline;
  const std::string text = standalone_shader(device, specimen.program, shader_source(pipeline.shader).value_or(""));
  EXPECT_EQ(compile_glsl(text, {}, pipeline.spirv_minor_version), translate(pipeline));
}

TEST(Names, ANameMeansTheSameProgramOnAnyDeviceThatCanRunIt) {
  const Capabilities large = varied_device();
  Capabilities small = device_with({half_entry, large.entries[1]});
  small.features = small.features.without({Feature::nv2_reductions, Feature::nv2_conversions});
  small.limits.max_compute_shared_memory_size = 16384;
  size_t differing = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const Case test = case_of(small, specimen_of(small, half_entry, seed));
    const std::optional<Specimen> found = specimen_named(large, test.name);
    if (!found) FAIL() << test.name;
    EXPECT_TRUE(*case_of(large, *found).pipeline == *test.pipeline) << test.name;
    differing += case_of(large, specimen_of(large, half_entry, seed)).name != test.name ? 1 : 0;
  }
  EXPECT_GT(differing, 4);
}

TEST(Names, ANameThatIsNoRecipeForItsHashMeansNothing) {
  const Capabilities device = varied_device();
  const std::string name = case_of(device, specimen_of(device, half_entry, 7)).name;
  const std::string stem = "khr.generated/f16_f16_f16_f16_16x16x16/";
  ASSERT_THAT(name, testing::MatchesRegex(stem + "seed7/[0-9a-f]{8}"));
  EXPECT_TRUE(specimen_named(device, name));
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
  for (const std::string& ending : endings) EXPECT_FALSE(specimen_named(device, stem + ending)) << ending;
  EXPECT_FALSE(specimen_named(device_with({}), name));
}

}  // namespace
}  // namespace coopcheck::generator
