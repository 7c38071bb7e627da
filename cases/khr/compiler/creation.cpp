#include "cases/khr/compiler/forms.hpp"
#include "cases/support/multiply.hpp"

// Programs of other families, brought to the driver in another way.
namespace coopcheck::khr_creation {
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
void add_programs(const Capabilities& device, const Cases& cases, Tier of_forms = Tier::quick) {
  constexpr std::string_view forms =
      "form=global_initializer|specialized_shape|array_nested|struct_members|return_early";
  add_values(device, cases.only(forms).with({}, of_forms), advertised_subjects(device));
  Tier tier = Tier::quick;
  for (const Entry& entry : some_of(cases, "creation", distinct_entries(device), 4)) {
    cases.add(
        {{"form", "mul_add"}, {"entry", entry}}, multiply_pipeline(device, entry),
        [=](Random& random) { return multiply_dispatch(entry, structure_multiply(entry, random)); },
        std::exchange(tier, Tier::full));
  }
}

void enumerate_ways(const Capabilities& device, Cases& cases) {
  for (const Way& way : ways) {
    const Cases of_way = cases.with({{"way", way.name}}).requiring(way.features).changing([&](Pipeline& pipeline) {
      pipeline.route = way.route;
      if (way.spirv_minor_version != 0) pipeline.spirv_minor_version = way.spirv_minor_version;
      // Workgroup scope comes with an extension that needs SPIR-V 1.6.
      return way.spirv_minor_version == 0 || !pipeline.features.has(Feature::nv2_workgroup_scope);
    });
    // A software device's quick tier has one program for each way. For the oldest SPIR-V, that is the multiply.
    const bool only_multiplies = device.identity.is_software() && way.spirv_minor_version == 3;
    add_programs(device, of_way, only_multiplies ? Tier::full : Tier::quick);
  }
}

// Every other family runs on the first queue family that has compute.
void enumerate_queues(const Capabilities& device, Cases& cases) {
  for (uint32_t queue = 1; queue < device.compute_queue_families; ++queue) {
    add_programs(device, cases.with({{"queue", numbered("compute", queue)}}).changing([=](Pipeline& pipeline) {
      pipeline.compute_queue = queue;
      return true;
    }));
  }
  cases.lacks("a second queue family with compute");
}

// The optimizer turns variables into phis and composite instructions, which glslang never emits for matrices.
void enumerate_optimized(const Capabilities& device, Cases& cases) {
  const Cases optimized = cases.changing([](Pipeline& pipeline) { return pipeline.optimize = true; });
  add_values(device, optimized, advertised_subjects(device));
  add_control_flow(device, optimized.only("operation=copy|accumulate,paths=by_workgroup"), advertised_subjects(device));
}

const Family creation{"khr.creation",
                      {.rule = "khr.program.creation", .quick_only = "form=specialized_shape|mul_add", .stalls = true},
                      enumerate_ways};

const Family queues{
    "khr.queues", {.rule = "khr.program.queues", .quick_only = "form=mul_add", .stalls = true}, enumerate_queues};
const Family optimized{"khr.optimized",
                       {.rule = "khr.program.control_flow[construct=*] khr.composite.instructions",
                        .quick_only = "form=loop_rotate|loop_previous|component_swap|struct_loop_swap|return_early"},
                       enumerate_optimized};

}  // namespace
}  // namespace coopcheck::khr_creation
