#include <fmt/format.h>

#include <bit>

#include "framework/model/device/entry_query.hpp"
#include "framework/model/family.hpp"

namespace coopcheck {
namespace {

// What Vulkan requires of a device that has an extension.
struct Requirement {
  const char* extension;
  const char* name;
  const char* statement;
  bool (*holds)(const Capabilities&);
};

using F = Feature;
constexpr const char* khr = "VK_KHR_cooperative_matrix";
constexpr const char* nv2 = "VK_NV_cooperative_matrix2";

bool has_power_of_two_sizes(const Entry& entry) {
  return std::has_single_bit(entry.m) && std::has_single_bit(entry.n) && std::has_single_bit(entry.k);
}

bool has_any(const Capabilities& device, FeatureSet features) { return features.without(device.features) != features; }

constexpr std::array features{
    Requirement{khr, "khr", "cooperativeMatrix is supported",
                [](const Capabilities& device) { return device.has(F::cooperative_matrix); }},
    Requirement{nv2, "nv2", "at least one of its seven features is supported",
                [](const Capabilities& device) {
                  return has_any(device, {F::nv2_workgroup_scope, F::nv2_flexible_dimensions, F::nv2_reductions,
                                          F::nv2_conversions, F::nv2_per_element_operations, F::nv2_tensor_addressing,
                                          F::nv2_block_loads});
                }},
    Requirement{"VK_KHR_shader_bfloat16", "bfloat16",
                "shaderBFloat16Type is supported, and so is the matrix or the dot-product feature",
                [](const Capabilities& device) {
                  return device.has(F::bfloat16_type) && has_any(device, {F::bfloat16_matrix, F::bfloat16_dot_product});
                }},
    Requirement{"VK_EXT_shader_float8", "float8", "shaderFloat8 is supported",
                [](const Capabilities& device) { return device.has(F::float8); }},
    Requirement{
        "VK_NV_cooperative_matrix_decode_vector", "decode_vector",
        "cooperativeMatrixDecodeVector and cooperativeMatrixBlockLoads are supported",
        [](const Capabilities& device) { return device.features.has_all({F::decode_vector, F::nv2_block_loads}); }},
    Requirement{"VK_QCOM_cooperative_matrix_conversion", "qcom", "cooperativeMatrixConversion is supported",
                [](const Capabilities& device) { return device.has(F::qcom_conversion); }},
    Requirement{"VK_EXT_cooperative_matrix_maintenance1", "maintenance1", "cooperativeMatrixProperties2 is supported",
                [](const Capabilities& device) { return device.has(F::maintenance1_properties2); }},
};

constexpr std::array limits{
    Requirement{khr, "stages", "cooperativeMatrixSupportedStages is exactly the compute stage",
                [](const Capabilities& device) {
                  return device.limits.cooperative_matrix_supported_stages == VK_SHADER_STAGE_COMPUTE_BIT;
                }},
    Requirement{nv2, "workgroup_size", "cooperativeMatrixWorkgroupScopeMaxWorkgroupSize is at least twice subgroupSize",
                [](const Capabilities& device) {
                  return !device.has(F::nv2_workgroup_scope) ||
                         device.limits.workgroup_scope_max_workgroup_size >= 2 * device.limits.subgroup_size;
                }},
    Requirement{nv2, "reserved_shared_memory",
                "cooperativeMatrixWorkgroupScopeReservedSharedMemory is at most half of maxComputeSharedMemorySize",
                [](const Capabilities& device) {
                  return !device.has(F::nv2_workgroup_scope) || device.limits.workgroup_scope_reserved_shared_memory <=
                                                                    device.limits.max_compute_shared_memory_size / 2;
                }},
    Requirement{nv2, "max_dimension", "cooperativeMatrixFlexibleDimensionsMaxDimension is at least 256",
                [](const Capabilities& device) {
                  return !device.has(F::nv2_flexible_dimensions) ||
                         device.limits.flexible_dimensions_max_dimension >= 256;
                }},
};

constexpr std::array entries{
    Requirement{khr, "power_of_two", "some entry has an M, N and K that are all powers of two",
                [](const Capabilities& device) {
                  // An entry whose types coopcheck does not know might be the one.
                  return !device.unknown_entries.empty() || std::ranges::any_of(device.entries, has_power_of_two_sizes);
                }},
    Requirement{khr, "scope", "every entry has subgroup scope, unless cooperativeMatrixWorkgroupScope is supported",
                [](const Capabilities& device) {
                  return device.has(F::nv2_workgroup_scope) ||
                         std::ranges::count(device.entries, Scope::workgroup, &Entry::scope) == 0;
                }},
    Requirement{nv2, "granularity", "every granularity is a power of two",
                [](const Capabilities& device) {
                  return std::ranges::all_of(device.flexible_entries, has_power_of_two_sizes);
                }},
    Requirement{nv2, "flexible_feature", "without cooperativeMatrixFlexibleDimensions, the flexible list is empty",
                [](const Capabilities& device) {
                  return device.has(F::nv2_flexible_dimensions) || device.flexible_entries.empty();
                }},
};

template <const auto& requirements>
void enumerate(const Capabilities& device, Cases& cases) {
  if (!device.has_extension(khr)) return cases.lacks(fmt::format("the extension {}", khr));
  for (const Requirement& requirement : requirements) {
    if (!device.has_extension(requirement.extension)) continue;
    cases.add_query({{"requirement", requirement.name}}, [&requirement](const PhysicalDevice& physical) {
      if (requirement.holds(physical.capabilities())) return Verdict{};
      return mismatch(fmt::format("{} requires that {}", requirement.extension, requirement.statement));
    });
  }
}

const Family required_features{
    "query.features", {.rule = "Vulkan, Feature Requirements", .needs = {}}, enumerate<features>};
const Family required_limits{"query.limits", {.rule = "Vulkan, Limit Requirements", .needs = {}}, enumerate<limits>};
const Family required_entries{
    "query.entries",
    {.rule = "VkCooperativeMatrixPropertiesKHR and VkCooperativeMatrixFlexibleDimensionsPropertiesNV", .needs = {}},
    enumerate<entries>};

}  // namespace
}  // namespace coopcheck
