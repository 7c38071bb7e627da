#include <fmt/ranges.h>

#include <bit>

#include "framework/model/device/entry_query.hpp"
#include "framework/model/family.hpp"
#include "framework/model/testable.hpp"

namespace coopcheck::query_requirements {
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
    Requirement{"VK_ARM_cooperative_matrix_layouts", "arm", "cooperativeMatrixArmLayouts is supported",
                [](const Capabilities& device) { return device.has(F::arm_layouts); }},
    Requirement{"VK_EXT_shader_object", "shader_object", "shaderObject is supported",
                [](const Capabilities& device) { return device.has(F::shader_object); }},
    Requirement{
        "VK_EXT_shader_long_vector", "long_vector", "longVector and scalarBlockLayout are supported",
        [](const Capabilities& device) { return device.features.has_all({F::long_vector, F::scalar_block_layout}); }},
};

constexpr std::array limits{
    Requirement{khr, "stages", "cooperativeMatrixSupportedStages is exactly the compute stage",
                [](const Capabilities& device) { return device.limits.cooperative_matrix_supported_stages == 0x20; }},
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

std::string names_of(FeatureSet set) {
  std::vector<std::string> names;
  for (const Feature feature : set.list()) names.push_back(describe(feature));
  return fmt::format("{}", fmt::join(names, ", "));
}

Verdict check_core_features(const PhysicalDevice& physical) {
  FeatureSet required{F::robust_buffer_access,
                      F::subgroup_extended_types,
                      F::buffer_device_address,
                      F::vulkan_memory_model,
                      F::vulkan_memory_model_device_scope,
                      F::subgroup_size_control,
                      F::compute_full_subgroups,
                      F::zero_initialize_workgroup_memory,
                      F::integer_dot_product,
                      F::maintenance4};
  required.add(assumed_features);
  const FeatureSet missing = required.without(physical.capabilities().features);
  return missing.empty() ? Verdict{} : mismatch("Vulkan 1.3 requires " + names_of(missing));
}

Verdict check_core_limits(const PhysicalDevice& physical) {
  const std::string limit = broken_limit(physical.capabilities().limits);
  return limit.empty() ? Verdict{} : mismatch(limit);
}

// The M, N and K of a whole list. Capabilities lacks those of an entry that is empty, or whose types are unknown.
std::vector<Entry> all_sizes(const PhysicalDevice& physical, EntryList list) {
  const uint32_t count = std::min(physical.list({list}).count, most_entries);
  std::vector<Entry> sizes;
  if (count == 0) return sizes;
  const RawEntries raw = physical.list({list, count, count});
  for (const RawEntry& entry : raw.entries) {
    if (sizes.size() < raw.count) sizes.push_back({entry.members.at(0), entry.members.at(1), entry.members.at(2)});
  }
  return sizes;
}

Verdict check_power_of_two(const PhysicalDevice& physical) {
  if (std::ranges::any_of(all_sizes(physical, EntryList::khr), has_power_of_two_sizes)) return {};
  return mismatch(fmt::format("{} requires that some entry has an M, N and K that are all powers of two", khr));
}

Verdict check_entry_features(const PhysicalDevice& physical) {
  const Capabilities& device = physical.capabilities();
  std::vector<std::string> faults;
  const auto check = [&](const Entry& entry) {
    FeatureSet needed{F::compute_full_subgroups};
    for (const Component type : {entry.a, entry.b, entry.c, entry.result}) needed.add(matrix_features(type));
    if (device.features.has_all(needed)) return;
    add_distinct(faults, fmt::format("no shader ran on the entry {}: the device lacks {}", name_of(entry),
                                     names_of(needed.without(device.features))));
  };
  std::ranges::for_each(device.entries, check);
  std::ranges::for_each(device.flexible_entries, check);
  for (const Properties2Query& query : device.properties2) std::ranges::for_each(query.entries, check);
  return faults.empty() ? Verdict{} : mismatch(fmt::format("{}", fmt::join(faults, "\n")));
}

// Whatever is advertised and goes untested must show somewhere.
Verdict check_usable(const PhysicalDevice& physical) {
  const Capabilities& device = physical.capabilities();
  std::vector<std::string> faults;
  std::vector<std::string> warnings;
  const auto note = [&](const Entry& entry, const Obstacle& obstacle) {
    if (obstacle.why.empty()) return;
    add_distinct(obstacle.is_fault ? faults : warnings,
                 fmt::format("no shader ran on the entry {}: {}", name_of(entry), obstacle.why));
  };
  for (const Entry& entry : device.entries) note(entry, obstacle_to(entry));
  for (const Entry& entry : device.flexible_entries) note(entry, obstacle_to_flexible(entry, device.limits));
  for (const Properties2Query& query : device.properties2) {
    for (const Entry& entry : query.entries) note(entry, obstacle_to(entry));
  }
  for (const EntryList list : {EntryList::khr, EntryList::flexible}) {
    if (device.unknown_entries.empty() || (list == EntryList::flexible && !device.has_extension(nv2))) continue;
    for (const Entry& x : all_sizes(physical, list)) {
      if (std::min({x.m, x.n, x.k}) == 0)
        add_distinct(faults, fmt::format("the entry {}x{}x{} is empty", x.m, x.n, x.k));
    }
  }
  if (!faults.empty()) return mismatch(fmt::format("{}", fmt::join(faults, "\n")));
  return {.warning = fmt::format("{}", fmt::join(warnings, "\n"))};
}

void add_requirements(const Capabilities& device, const Cases& cases, std::span<const Requirement> requirements) {
  if (!device.has_extension(khr)) return cases.lacks(fmt::format("the extension {}", khr));
  for (const Requirement& requirement : requirements) {
    if (!device.has_extension(requirement.extension)) continue;
    cases.add_query({{"requirement", requirement.name}}, [&requirement](const PhysicalDevice& physical) {
      if (requirement.holds(physical.capabilities())) return Verdict{};
      return mismatch(fmt::format("{} requires that {}", requirement.extension, requirement.statement));
    });
  }
}

// On an older device no shader runs, and the other families say so.
bool runs_shaders(const Capabilities& device) {
  return device.has_extension(khr) && device.identity.api_version >= vulkan_1_3;
}

void enumerate_features(const Capabilities& device, Cases& cases) {
  add_requirements(device, cases, features);
  if (runs_shaders(device)) cases.add_query({{"requirement", "vulkan1_3"}}, check_core_features);
}

void enumerate_limits(const Capabilities& device, Cases& cases) {
  add_requirements(device, cases, limits);
  if (runs_shaders(device)) cases.add_query({{"requirement", "vulkan1_3"}}, check_core_limits);
}

void enumerate_entries(const Capabilities& device, Cases& cases) {
  if (device.has_extension(khr)) cases.add_query({{"requirement", "power_of_two"}}, check_power_of_two);
  add_requirements(device, cases, entries);
  if (!runs_shaders(device)) return;
  cases.add_query({{"requirement", "features"}}, check_entry_features);
  cases.add_query({{"requirement", "usable"}}, check_usable);
}

const Family required_features{
    "query.features",
    {.rule = "khr.query.feature[requirement=khr] "
             "khr.query.other_features[requirement=vulkan1_3|shader_object|long_vector] "
             "nv2.query.feature[requirement=nv2] bfloat16.feature[requirement=bfloat16] "
             "float8.feature[requirement=float8] decode_vector.feature[requirement=decode_vector] "
             "arm.feature[requirement=arm] qcom.feature[requirement=qcom]  "
             "maintenance1.query.feature[requirement=maintenance1]",
     .needs = {},
     .role = Role::query},
    enumerate_features};
const Family required_limits{
    "query.limits",
    {.rule = "khr.query.stages[requirement=stages] khr.query.core_limits[requirement=vulkan1_3] "
             "nv2.query.limits[requirement=workgroup_size|reserved_shared_memory|max_dimension]",
     .needs = {},
     .role = Role::query},
    enumerate_limits};
const Family required_entries{
    "query.entries",
    {.rule = "khr.query.power_of_two[requirement=power_of_two] khr.query.scope[requirement=scope] "
             "khr.query.usable[requirement=features|usable] "
             "nv2.query.granularity[requirement=granularity] "
             "nv2.query.enumerate[requirement=flexible_feature]",
     .needs = {},
     .role = Role::query},
    enumerate_entries};

}  // namespace
}  // namespace coopcheck::query_requirements
