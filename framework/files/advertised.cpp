// Capabilities as JSON, under Vulkan's own names, so that a file can be read beside the specification or vulkaninfo.

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "framework/files/json.hpp"

namespace coopcheck {
namespace {

// In the order of DeviceType.
constexpr std::array<std::string_view, 5> device_type_names{
    "VK_PHYSICAL_DEVICE_TYPE_OTHER", "VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU", "VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU",
    "VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU", "VK_PHYSICAL_DEVICE_TYPE_CPU"};

template <class Owner, class Value = uint32_t>
struct Field {
  const char* key;
  Value Owner::* member;
};

constexpr auto identity_numbers = std::to_array<Field<Identity>>({
    {"vendorID", &Identity::vendor_id},
    {"deviceID", &Identity::device_id},
    {"apiVersion", &Identity::api_version},
    {"driverVersion", &Identity::driver_version},
    {"driverID", &Identity::driver_id},
});

constexpr auto identity_texts = std::to_array<Field<Identity, std::string>>({
    {"deviceName", &Identity::device_name},
    {"driverName", &Identity::driver_name},
    {"driverInfo", &Identity::driver_info},
});

constexpr auto scalar_limits = std::to_array<Field<Limits>>({
    {"subgroupSize", &Limits::subgroup_size},
    {"minSubgroupSize", &Limits::min_subgroup_size},
    {"maxSubgroupSize", &Limits::max_subgroup_size},
    {"maxComputeWorkgroupSubgroups", &Limits::max_compute_workgroup_subgroups},
    {"requiredSubgroupSizeStages", &Limits::required_subgroup_size_stages},
    {"subgroupSupportedOperations", &Limits::subgroup_supported_operations},
    {"maxComputeSharedMemorySize", &Limits::max_compute_shared_memory_size},
    {"maxComputeWorkGroupInvocations", &Limits::max_compute_workgroup_invocations},
    {"maxStorageBufferRange", &Limits::max_storage_buffer_range},
    {"minStorageBufferOffsetAlignment", &Limits::min_storage_buffer_offset_alignment},
    {"cooperativeMatrixSupportedStages", &Limits::cooperative_matrix_supported_stages},
    {"cooperativeMatrixWorkgroupScopeMaxWorkgroupSize", &Limits::workgroup_scope_max_workgroup_size},
    {"cooperativeMatrixFlexibleDimensionsMaxDimension", &Limits::flexible_dimensions_max_dimension},
    {"cooperativeMatrixWorkgroupScopeReservedSharedMemory", &Limits::workgroup_scope_reserved_shared_memory},
});
static_assert(sizeof(Limits) == scalar_limits.size() * sizeof(uint32_t) + sizeof(Limits::max_compute_workgroup_size),
              "every limit needs its Vulkan name above, or workers would not see it");

constexpr auto entry_types = std::to_array<Field<Entry, Component>>(
    {{"AType", &Entry::a}, {"BType", &Entry::b}, {"CType", &Entry::c}, {"ResultType", &Entry::result}});

using Dimensions = std::array<Field<Entry>, 3>;
constexpr Dimensions sizes{{{"MSize", &Entry::m}, {"NSize", &Entry::n}, {"KSize", &Entry::k}}};
constexpr Dimensions granularities{
    {{"MGranularity", &Entry::m}, {"NGranularity", &Entry::n}, {"KGranularity", &Entry::k}}};

std::string_view vulkan_name_of(Scope scope) {
  return scope == Scope::subgroup ? "VK_SCOPE_SUBGROUP_KHR" : "VK_SCOPE_WORKGROUP_KHR";
}

template <class Value, size_t Count>
Value with_vulkan_name(const JsonValue& json, const std::array<Value, Count>& values) {
  return json.named([&](std::string_view name) -> std::optional<Value> {
    for (const Value value : values) {
      if (vulkan_name_of(value) == name) return value;
    }
    return std::nullopt;
  });
}

Scope scope_from(const JsonValue& json) {
  return with_vulkan_name(json.required("scope"), std::array{Scope::subgroup, Scope::workgroup});
}

std::optional<DeviceType> device_type_named(std::string_view name) {
  if (name.empty()) return DeviceType::other;
  const auto* const found = std::ranges::find(device_type_names, name);
  if (found == device_type_names.end()) return std::nullopt;
  return static_cast<DeviceType>(found - device_type_names.begin());
}

Json json_of(const Identity& identity) {
  Json json;
  for (const auto& [key, member] : identity_texts) json[key] = identity.*member;
  // A driver may return any value.
  const auto type = static_cast<size_t>(identity.device_type);
  json["deviceType"] = device_type_names[type < device_type_names.size() ? type : 0];
  for (const auto& [key, member] : identity_numbers) json[key] = identity.*member;
  return json;
}

Identity identity_from(const JsonValue& json) {
  Identity identity{.device_type = json["deviceType"].named(device_type_named)};
  for (const auto& [key, member] : identity_texts) identity.*member = json[key].text();
  for (const auto& [key, member] : identity_numbers) identity.*member = json[key].uint32();
  return identity;
}

Json json_of(const Limits& limits) {
  Json json;
  for (const auto& [key, member] : scalar_limits) json[key] = limits.*member;
  json["maxComputeWorkGroupSize"] = limits.max_compute_workgroup_size;
  return json;
}

Limits limits_from(const JsonValue& json) {
  Limits limits;
  for (const auto& [key, member] : scalar_limits) limits.*member = json[key].uint32();
  if (const JsonValue size = json["maxComputeWorkGroupSize"]; size.present()) {
    const std::vector<JsonValue> axes = size.elements();
    if (axes.size() != 3) size.refuse("must have three elements");
    limits.max_compute_workgroup_size = {axes[0].uint32(), axes[1].uint32(), axes[2].uint32()};
  }
  return limits;
}

Json json_of(const std::vector<Entry>& entries, const Dimensions& dimensions) {
  Json list = Json::array();
  for (const Entry& entry : entries) {
    Json& json = list.emplace_back();
    for (const auto& [key, member] : dimensions) json[key] = entry.*member;
    for (const auto& [key, member] : entry_types) json[key] = vulkan_name_of(entry.*member);
    json["saturatingAccumulation"] = entry.saturating;
    json["scope"] = vulkan_name_of(entry.scope);
    if (&dimensions == &granularities || entry.invocations != 0) json["workgroupInvocations"] = entry.invocations;
  }
  return list;
}

std::vector<Entry> entries_from(const JsonValue& list, const Dimensions& dimensions) {
  std::vector<Entry> entries;
  for (const JsonValue& json : list.elements()) {
    Entry& entry = entries.emplace_back();
    for (const auto& [key, member] : dimensions) entry.*member = json.required(key).uint32();
    for (const auto& [key, member] : entry_types) entry.*member = with_vulkan_name(json.required(key), all_components);
    entry.saturating = json["saturatingAccumulation"].boolean();
    entry.scope = scope_from(json);
    entry.invocations = json["workgroupInvocations"].uint32();
  }
  return entries;
}

Json json_of(const Properties2Query& query) {
  Json json;
  json["scope"] = vulkan_name_of(query.scope);
  json["invocations"] = query.invocations;
  json["subgroupSize"] = query.subgroup_size;
  json["saturatingAccumulation"] = query.saturating;
  json["entries"] = json_of(query.entries, granularities);
  return json;
}

Properties2Query query_from(const JsonValue& json) {
  return {.scope = scope_from(json),
          .invocations = json["invocations"].uint32(),
          .subgroup_size = json["subgroupSize"].uint32(),
          .saturating = json["saturatingAccumulation"].boolean(),
          .entries = entries_from(json["entries"], granularities)};
}

}  // namespace

Json json_of(const Capabilities& capabilities) {
  Json json;
  json["properties"] = json_of(capabilities.identity);
  json["extensions"] = capabilities.extensions;
  for (const FeatureInfo& info : all_features()) {
    json["features"][std::string(info.structure)][std::string(info.member)] = capabilities.has(info.feature);
  }
  json["limits"] = json_of(capabilities.limits);
  json["entries"] = json_of(capabilities.entries, sizes);
  json["flexible_entries"] = json_of(capabilities.flexible_entries, granularities);
  json["properties2"] = Json::array();
  for (const Properties2Query& query : capabilities.properties2) json["properties2"].push_back(json_of(query));
  json["unknown_entries"] = capabilities.unknown_entries;
  return json;
}

Capabilities capabilities_from(const JsonValue& json) {
  Capabilities capabilities{.identity = identity_from(json["properties"]),
                            .extensions = json["extensions"].texts(),
                            .limits = limits_from(json["limits"]),
                            .entries = entries_from(json["entries"], sizes),
                            .flexible_entries = entries_from(json["flexible_entries"], granularities),
                            .unknown_entries = json["unknown_entries"].texts()};
  std::ranges::sort(capabilities.extensions);
  constexpr uint32_t vulkan_1_3 = (1U << 22U) | (3U << 12U);
  const uint32_t version = capabilities.identity.api_version;
  for (const FeatureInfo& info : all_features()) {
    const bool assumed = assumed_features.has(info.feature) && (version == 0 || version >= vulkan_1_3);
    if (json["features"][info.structure][info.member].boolean(assumed)) capabilities.features.add(info.feature);
  }
  for (const JsonValue& query : json["properties2"].elements()) capabilities.properties2.push_back(query_from(query));
  return capabilities;
}

}  // namespace coopcheck
