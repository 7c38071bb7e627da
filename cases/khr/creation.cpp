#include <set>

#include "cases/support/control_flow.hpp"
#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"
#include "cases/support/routing.hpp"

// Programs of other families, brought to the driver in another way.
namespace coopcheck {
namespace {

struct Way {
  std::string_view name;
  uint32_t spirv_minor_version = 0;  // 0 leaves it.
  Route route = Route::pipeline;
  FeatureSet features;
};

constexpr std::array ways{
    Way{"spirv1_3", 3},
    Way{"spirv1_4", 4},
    Way{"spirv1_5", 5},
    Way{"cache", 0, Route::cache},
    Way{"shader_object", 0, Route::shader_object, {Feature::shader_object}},
    Way{"shader_binary", 0, Route::shader_binary, {Feature::shader_object}},
    Way{"robust", 0, Route::pipeline, {Feature::robust_buffer_access}},
    Way{"robust_matrices",
        0,
        Route::pipeline,
        {Feature::robust_buffer_access, Feature::robust_buffer_access2, Feature::matrix_robust_buffer_access}}};

// A multiply for each entry, and the forms that leave the most matrix types in a driver's own representation.
Samples programs_for(const Capabilities& device) {
  const std::set<std::string_view> wanted{"global_initializer", "specialized_shape", "array_nested", "struct_members",
                                          "return_early"};
  Samples programs = value_samples(device, advertised_subjects(device, 1));
  std::erase_if(programs, [&](const Sample& sample) { return !wanted.contains(sample.params[0].text); });
  for (Sample& sample : programs) sample.tier = sample.params[0].text == "specialized_shape" ? Tier::quick : Tier::full;
  Tier tier = Tier::quick;
  for (const Entry& entry : chosen_for("creation", distinct_entries(device), 4)) {
    programs.push_back({{"mul_add", entry},
                        multiply_pipeline(device, entry),
                        [=](Random& random) { return multiply_dispatch(entry, structure_multiply(entry, random)); },
                        std::exchange(tier, Tier::full)});
  }
  return programs;
}

void enumerate_ways(const Capabilities& device, Cases& cases) {
  const Samples programs = programs_for(device);
  for (const Way& way : ways) {
    Samples samples = programs;
    for (Sample& sample : samples) {
      sample.params.insert(sample.params.begin(), way.name);
      sample.pipeline.route = way.route;
      if (way.spirv_minor_version != 0) sample.pipeline.spirv_minor_version = way.spirv_minor_version;
    }
    // Workgroup scope comes with an extension that needs SPIR-V 1.6.
    std::erase_if(samples, [&](const Sample& sample) {
      return way.spirv_minor_version != 0 && sample.pipeline.features.has(Feature::nv2_workgroup_scope);
    });
    add_samples(cases, samples, way.features);
  }
}

// The optimizer turns variables into phis and composite instructions, which glslang never emits for matrices.
void enumerate_optimized(const Capabilities& device, Cases& cases) {
  const Subjects subjects = advertised_subjects(device, 1);
  const std::set<std::string_view> quick{"loop_rotate", "loop_previous", "component_swap", "struct_loop_swap",
                                         "return_early"};
  Samples samples = value_samples(device, subjects);
  for (Sample& sample : samples) sample.tier = quick.contains(sample.params[0].text) ? Tier::quick : Tier::full;
  for (Sample& sample : control_flow_samples(device, subjects)) {
    const std::string& operation = sample.params[1].text;
    if (sample.params[2].text != "by_workgroup" || (operation != "copy" && operation != "accumulate")) continue;
    samples.push_back(std::move(sample));
  }
  for (Sample& sample : samples) sample.pipeline.optimize = true;
  add_samples(cases, samples);
}

const Family creation{"khr.creation",
                      {.rule = "Vulkan: a shader means the same in every SPIR-V version, however its pipeline is made"},
                      enumerate_ways};

const Family optimized{"khr.optimized",
                       {.rule = "SPV_KHR_cooperative_matrix: a matrix is a composite, also in optimized modules"},
                       enumerate_optimized};

}  // namespace
}  // namespace coopcheck
