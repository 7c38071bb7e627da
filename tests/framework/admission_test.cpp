#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"
#include "framework/shader/glsl.hpp"
#include "framework/shader/module.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::admission_test {
namespace {

using testing::HasSubstr;

std::string objection(const Pipeline& pipeline, const Capabilities& device) {
  try {
    admit(translate(pipeline), pipeline, device);
  } catch (const SuiteError& problem) {
    return problem.what();
  }
  return "(admitted)";
}

TEST(Admission, TakesOnlyAdvertisedTypesAndMultiplies) {
  const Capabilities device = device_with({f16_entry, s8_entry});
  EXPECT_EQ(objection(multiply_pipeline(device, s8_entry), device), "(admitted)");
  EXPECT_THAT(objection(multiply_pipeline(device, bf16_entry), device), HasSubstr("no entry advertises bf16_a_16x16"));
  Entry wrapping = s8_entry;
  wrapping.saturating = false;
  EXPECT_THAT(objection(multiply_pipeline(device, wrapping), device), HasSubstr("s8_u8_s32_s32_16x16x32"));
}

TEST(Admission, TakesMultiplesOnlyWithFlexibleDimensions) {
  Capabilities device = device_with({f16_entry});
  device.flexible_entries = {f16_entry};
  Entry triple = f16_entry;
  triple.m *= 3;
  Pipeline pipeline = multiply_pipeline(device, triple);
  EXPECT_THAT(objection(pipeline, device), HasSubstr("48x32"));
  EXPECT_EQ(objection(pipeline.require({Feature::nv2_flexible_dimensions}), device), "(admitted)");
}

TEST(Admission, ChecksCapabilitiesAndTheWorkgroup) {
  Capabilities device = device_with({f16_entry});
  const Pipeline pipeline = multiply_pipeline(device, f16_entry);
  EXPECT_THAT(objection(Pipeline(pipeline).define("WORKGROUP_SIZE", 48), device), HasSubstr("subgroup size"));
  device.features = device.features.without({Feature::shader_float16});
  EXPECT_THAT(objection(pipeline, device), HasSubstr("capability Float16"));
}

TEST(Admission, ChecksHowThePipelineIsCreated) {
  Capabilities device = device_with({f16_entry});
  device.limits.max_subgroup_size = 64;
  Pipeline pipeline = multiply_pipeline(device, f16_entry);
  pipeline.spirv_minor_version = 5;
  pipeline.allow_varying_subgroup_size = true;
  EXPECT_THAT(objection(pipeline, device), HasSubstr("cannot also vary"));
  pipeline.required_subgroup_size = 0;
  EXPECT_THAT(objection(pipeline, device), HasSubstr("no multiple of the subgroup size"));
  pipeline.allow_varying_subgroup_size = false;
  EXPECT_EQ(objection(pipeline, device), "(admitted)");
  pipeline.route = Route::shader_binary;
  EXPECT_THAT(objection(pipeline, device), HasSubstr("shaderObject"));
  EXPECT_EQ(objection(pipeline.require({Feature::shader_object}), device), "(admitted)");
  pipeline.require_full_subgroups = false;
  EXPECT_THAT(objection(pipeline, device), HasSubstr("need full subgroups"));
}

TEST(Admission, TakesUpTo256BytesOfPushConstants) {
  const Capabilities device = device_with({f16_entry});
  const Pipeline pipeline = compute_pipeline(device, "");
  const auto admit_words = [&](const char* count) {
    const std::string_view text =
        "#version 460\nlayout(local_size_x = 32) in;\n"
        "layout(push_constant) uniform P { uint words[COUNT]; };\nvoid main() {}\n";
    return admit(compile_glsl(text, {{"COUNT", count}}, 6), pipeline, device).pushed_bytes;
  };
  EXPECT_EQ(admit_words("32"), 128);
  EXPECT_THAT([&] { admit_words("65"); }, testing::ThrowsMessage<UsageError>(HasSubstr("push constants")));
}

TEST(Translation, OptimizesOnlyWhenAsked) {
  Pipeline pipeline = multiply_pipeline(device_with({f16_entry}), f16_entry);
  EXPECT_THAT(disassemble(translate(pipeline)), HasSubstr("OpStore"));
  pipeline.optimize = true;
  EXPECT_THAT(disassemble(translate(pipeline)), testing::Not(HasSubstr("OpStore")));
}

TEST(Admission, SeesSizesAsTheyAreSpecialized) {
  Entry entry = f16_entry;
  entry.c = entry.result = Component::f16;
  const Capabilities device = device_with({entry});
  Pipeline pipeline = *family_named("kernel.packed_bias")->cases(device).front().pipeline;
  EXPECT_EQ(objection(pipeline, device), "(admitted)");
  std::ranges::find(pipeline.specialization, 16U, [](const auto& constant) { return constant.second; })->second = 24;
  EXPECT_THAT(objection(pipeline, device), HasSubstr("no entry advertises f16"));
}

TEST(Admission, RunsSpirvVal) {
  const Capabilities device = device_with({f16_entry});
  const Pipeline pipeline = multiply_pipeline(device, f16_entry);
  Spirv module = translate(pipeline);
  module.pop_back();
  EXPECT_THAT([&] { admit(module, pipeline, device); }, testing::ThrowsMessage<SuiteError>(HasSubstr("spirv-val")));
}

TEST(Admission, SixtyFourBitMatricesReachTheModule) {
  using enum Component;
  for (const Entry& entry : {Entry{8, 8, 4, f64, f64, f64, f64}, Entry{8, 8, 8, s16, u16, s64, s64}}) {
    const Capabilities device = device_with({entry});
    const Pipeline pipeline = multiply_pipeline(device, entry);
    const Spirv module = translate(pipeline);
    EXPECT_EQ(admit(module, pipeline, device).multiplies, std::vector{entry});
    EXPECT_THAT(disassemble(module), HasSubstr("ArrayStride 8"));
  }
}

}  // namespace
}  // namespace coopcheck::admission_test
