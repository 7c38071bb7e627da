#include "framework/shader/admission.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <set>

#define SPV_ENABLE_UTILITY_CODE
#include <glslang/SPIRV/spirv.hpp11>

#include <fmt/ranges.h>
#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

using spv::Capability;

bool allows(Capability capability, FeatureSet enabled, const Limits& limits) {
  // These capabilities are in the order of VkSubgroupFeatureFlagBits.
  if (capability >= Capability::GroupNonUniform && capability <= Capability::GroupNonUniformQuad) {
    const uint32_t bit = static_cast<uint32_t>(capability) - static_cast<uint32_t>(Capability::GroupNonUniform);
    return ((limits.subgroup_supported_operations >> bit) & 1U) != 0;
  }
  // What counts is the width that the execution mode names.
  if (std::ranges::count(float_controls, static_cast<uint32_t>(capability), &FloatControlInfo::capability) > 0)
    return true;
  using enum Capability;
#define ROW(name, structure, member, when, ...) {Feature::name, {__VA_ARGS__}},
  static const std::map<Feature, std::set<Capability>> allowed_by{COOPCHECK_FEATURES(ROW)};
#undef ROW
  if (capability == Shader || capability == Matrix) return true;
  bool is_known = false;
  for (const auto& [feature, capabilities] : allowed_by) {
    if (capabilities.contains(capability) && enabled.has(feature)) return true;
    is_known = is_known || capabilities.contains(capability);
  }
  if (is_known) return false;
  throw UsageError(fmt::format("coopcheck cannot run a shader with the capability {}, whatever the device has",
                               CapabilityToString(capability)));
}

// Most SPIR-V extensions are covered by their capabilities. These have none, or share theirs with another extension.
bool allows(const std::string& extension, const Capabilities& device) {
  constexpr auto decisive = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"SPV_EXT_cooperative_matrix_maintenance1", "VK_EXT_cooperative_matrix_maintenance1"},
      {"SPV_NV_cooperative_matrix2", "VK_NV_cooperative_matrix2"},
      {"SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence"},
      {"SPV_KHR_subgroup_uniform_control_flow", "VK_KHR_shader_subgroup_uniform_control_flow"},
  });
  const auto needs = [&](const auto& row) { return row.first == extension; };
  const auto* const row = std::ranges::find_if(decisive, needs);
  return row == decisive.end() || device.has_extension(row->second) ||
         std::ranges::any_of(device.features.list(), [&](Feature x) { return info_of(x).extension == row->second; });
}

// An advertised entry, and whether its sizes are granularities.
struct Offer {
  Entry entry;
  bool multiples = false;
};

// What is on offer to a shader with this pipeline and workgroup size; with 0, to one of any size.
std::vector<Offer> offers_for(const Pipeline& pipeline, uint32_t invocations, const Capabilities& device) {
  std::vector<Offer> offers;
  const auto offer = [&](const std::vector<Entry>& entries, bool multiples) {
    for (const Entry& entry : entries) {
      const bool any_size = entry.scope == Scope::subgroup || entry.invocations == 0 || invocations == 0;
      if (any_size || entry.invocations == invocations) offers.push_back({entry, multiples});
    }
  };
  offer(device.entries, false);
  const bool is_flexible = pipeline.features.has(Feature::nv2_flexible_dimensions);
  if (is_flexible) offer(device.flexible_entries, true);
  if (pipeline.features.has(Feature::maintenance1_properties2)) {
    const bool is_default = pipeline.required_subgroup_size == 0 && !subgroup_size_may_vary(pipeline);
    const uint32_t size = is_default ? device.limits.subgroup_size : pipeline.required_subgroup_size;
    for (const Properties2Query& query : device.properties2) {
      if (query.subgroup_size == size) offer(query.entries, is_flexible);
    }
  }
  return offers;
}

bool fits(uint32_t size, uint32_t offered, bool multiples, const Limits& limits) {
  if (!multiples) return size == offered;
  return size != 0 && offered != 0 && size % offered == 0 && size <= limits.flexible_dimensions_max_dimension;
}

bool covers(const Offer& offer, const MatrixType& type, const Limits& limits) {
  const Entry& entry = offer.entry;
  const std::array offered{entry.a_type(), entry.b_type(), entry.c_type(), entry.result_type()};
  return std::ranges::any_of(offered, [&](const MatrixType& other) {
    const Component component =
        is_float(other.component) ? other.component : integer_component(bytes_of(other.component), false);
    return component == type.component && other.use == type.use && other.scope == type.scope &&
           fits(type.rows, other.rows, offer.multiples, limits) &&
           fits(type.columns, other.columns, offer.multiples, limits);
  });
}

bool covers(const Offer& offer, const Entry& multiply, const Limits& limits) {
  const Entry& entry = offer.entry;
  const auto kind = [](const Entry& x) { return std::tie(x.a, x.b, x.c, x.result, x.saturating, x.scope); };
  return kind(entry) == kind(multiply) && fits(multiply.m, entry.m, offer.multiples, limits) &&
         fits(multiply.n, entry.n, offer.multiples, limits) && fits(multiply.k, entry.k, offer.multiples, limits);
}

void require(bool holds, std::string_view problem) {
  if (!holds) throw SuiteError(fmt::format("the shader does not fit the device: {}", problem));
}

void check_creation(const ModuleInfo& module, const Pipeline& pipeline, FeatureSet enabled,
                    const Capabilities& device) {
  if (pipeline.required_subgroup_size != 0) {
    require(device.can_require_subgroup_size(), "requiredSubgroupSizeStages");
    require(std::has_single_bit(pipeline.required_subgroup_size), "the required subgroup size is no power of two");
    require(!pipeline.allow_varying_subgroup_size, "a required subgroup size cannot also vary");
  }
  require(!pipeline.allow_varying_subgroup_size || enabled.has(Feature::subgroup_size_control), "subgroupSizeControl");
  require(!pipeline.require_full_subgroups || enabled.has(Feature::compute_full_subgroups), "computeFullSubgroups");
  require(pipeline.require_full_subgroups || pipeline.spirv_minor_version >= 6 || module.matrix_types.empty(),
          "before SPIR-V 1.6, matrices need full subgroups");
  if (module.pushed_bytes > most_push_constant_bytes)
    throw UsageError(fmt::format("coopcheck has room for {} bytes of push constants", most_push_constant_bytes));
  const bool is_object = pipeline.route == Route::shader_object || pipeline.route == Route::shader_binary;
  require(!is_object || enabled.has(Feature::shader_object), "shaderObject");
  require(!is_object || !enabled.has(Feature::pipeline_robustness), "a shader object has no robustness of its own");
  require(pipeline.compute_queue == 0 || pipeline.compute_queue < device.compute_queue_families,
          "it has too few queue families with compute");
}

void check_workgroup(const ModuleInfo& module, const Pipeline& pipeline, uint32_t invocations, const Limits& limits) {
  for (size_t axis = 0; axis < 3; ++axis) {
    require(module.workgroup_size[axis] <= limits.max_compute_workgroup_size[axis], "maxComputeWorkGroupSize");
  }
  require(invocations > 0 && invocations <= limits.max_compute_workgroup_invocations, "maxComputeWorkGroupInvocations");

  uint32_t subgroup = pipeline.required_subgroup_size;
  if (subgroup != 0) {
    require(subgroup >= limits.min_subgroup_size && subgroup <= limits.max_subgroup_size, "the required subgroup size");
    require(invocations / subgroup <= limits.max_compute_workgroup_subgroups, "maxComputeWorkgroupSubgroups");
  } else {
    subgroup = subgroup_size_may_vary(pipeline) ? limits.max_subgroup_size : limits.subgroup_size;
  }
  require(module.workgroup_size[0] % subgroup == 0 || (!pipeline.require_full_subgroups && module.matrix_types.empty()),
          fmt::format("the workgroup's width, {}, is no multiple of the subgroup size, {}", module.workgroup_size[0],
                      subgroup));

  uint64_t shared_bytes = module.shared_bytes;
  if (std::ranges::count(module.matrix_types, Scope::workgroup, &MatrixType::scope) > 0) {
    require(pipeline.features.has(Feature::nv2_workgroup_scope), "cooperativeMatrixWorkgroupScope");
    require(std::has_single_bit(invocations) && invocations <= limits.workgroup_scope_max_workgroup_size,
            "cooperativeMatrixWorkgroupScopeMaxWorkgroupSize");
    shared_bytes += limits.workgroup_scope_reserved_shared_memory;
  }
  require(shared_bytes <= limits.max_compute_shared_memory_size, "maxComputeSharedMemorySize");
}

}  // namespace

bool subgroup_size_may_vary(const Pipeline& pipeline) {
  return pipeline.required_subgroup_size == 0 &&
         (pipeline.allow_varying_subgroup_size || pipeline.spirv_minor_version >= 6);
}

void check_against_device(const ModuleInfo& module, const Pipeline& pipeline, const Capabilities& device) {
  const FeatureSet enabled = enabled_features(pipeline, device.features);
  for (const uint32_t value : module.capabilities) {
    const auto capability = static_cast<Capability>(value);
    require(allows(capability, enabled, device.limits), fmt::format("capability {}", CapabilityToString(capability)));
  }
  for (const std::string& extension : module.extensions) require(allows(extension, device), "it lacks " + extension);
  for (const auto& [control, bits] : module.float_controls)
    require(device.has(control, bits), property_name(control, bits));
  const uint32_t invocations = module.workgroup_size[0] * module.workgroup_size[1] * module.workgroup_size[2];
  check_creation(module, pipeline, enabled, device);
  check_workgroup(module, pipeline, invocations, device.limits);

  const std::vector<Offer> offers = offers_for(pipeline, invocations, device);
  const auto require_offered = [&](const auto& wanted) {
    const auto suits = [&](const Offer& offer) { return covers(offer, wanted, device.limits); };
    if (std::ranges::any_of(offers, suits)) return;
    std::set<uint32_t> sizes;
    for (const Offer& offer : offers_for(pipeline, 0, device)) {
      if (suits(offer)) sizes.insert(offer.entry.invocations);
    }
    require(!sizes.empty(), fmt::format("no entry advertises {}", name_of(wanted)));
    require(false, fmt::format("{} needs {} invocations, and the workgroup has {}", name_of(wanted),
                               fmt::join(sizes, " or "), invocations));
  };
  std::ranges::for_each(module.matrix_types, require_offered);
  std::ranges::for_each(module.multiplies, require_offered);

  std::vector<MatrixType> nv_types = matrix_types(device.nv_entries);
  for (MatrixType& type : nv_types) type.use = Use::accumulator;
  const auto require_listed = [](const auto& wanted, const auto& list) {
    for (const auto& x : wanted)
      require(std::ranges::count(list, x) > 0,
              fmt::format("VK_NV_cooperative_matrix does not advertise {}", name_of(x)));
  };
  require_listed(module.nv_types, nv_types);
  require_listed(module.nv_multiplies, device.nv_entries);
}

}  // namespace coopcheck
