// Capabilities as JSON, under Vulkan's own names, so that a file can be read beside the specification or vulkaninfo.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "framework/files/json.hpp"
#include "framework/files/text.hpp"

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

std::string_view vulkan_name_of(DeviceType type) {
  // A driver may return any value.
  return device_type_names[static_cast<size_t>(type) < device_type_names.size() ? static_cast<size_t>(type) : 0];
}

// Whether `text` is Vulkan's `name`, in any letter case, with any of its first words left out and with any vendor.
bool spells(std::string_view text, std::string_view name) {
  const auto stem = [](std::string_view full) {
    const std::string lower = '_' + lower_case(trimmed(full));
    const bool has_vendor = lower.ends_with("_khr") || lower.ends_with("_ext") || lower.ends_with("_nv");
    return has_vendor ? lower.substr(0, lower.rfind('_')) : lower;
  };
  return stem(text).size() > 1 && stem(name).ends_with(stem(text));
}

// By Vulkan's name or number, and a component also by coopcheck's name. An absent one is the first.
template <class Value, size_t Count>
Value enumerator_from(const JsonValue& json, const std::array<Value, Count>& values) {
  if (!json.present()) return values[0];
  const std::string text = json.is_number() ? std::to_string(json.uint32()) : json.text();
  for (const Value value : values) {
    auto number = static_cast<uint32_t>(value);
    if constexpr (std::is_same_v<Value, Component>) {
      if (lower_case(text) == name_of(value)) return value;
      number = vulkan_value_of(value);
    }
    if (text == std::to_string(number) || spells(text, vulkan_name_of(value))) return value;
  }
  json.complain(fmt::format("has the unknown value {:.80?}; give a name such as {}, or Vulkan's number", text,
                            vulkan_name_of(values[0])));
  return values[0];
}

Scope scope_from(const JsonValue& json) {
  return enumerator_from(json["scope"], std::array{Scope::subgroup, Scope::workgroup});
}

Json json_of(const Identity& identity) {
  Json json;
  for (const auto& [key, member] : identity_texts) json[key] = identity.*member;
  json["deviceType"] = vulkan_name_of(identity.device_type);
  for (const auto& [key, member] : identity_numbers) json[key] = identity.*member;
  return json;
}

Identity identity_from(const JsonValue& json) {
  using enum DeviceType;
  const std::array types{other, integrated_gpu, discrete_gpu, virtual_gpu, cpu};
  Identity identity{.device_type = enumerator_from(json["deviceType"], types)};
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

Limits limits_from(const JsonValue& json, Limits limits) {
  for (const auto& [key, member] : scalar_limits) limits.*member = json[key].uint32(limits.*member);
  const JsonValue size = json["maxComputeWorkGroupSize"];
  const std::vector<JsonValue> axes = size.elements();
  if (size.present() && axes.size() != 3) size.complain("must have three elements");
  for (size_t i = 0; i < 3 && axes.size() == 3; ++i) {
    limits.max_compute_workgroup_size[i] = axes[i].uint32(limits.max_compute_workgroup_size[i]);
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
    for (const auto& [key, member] : dimensions) entry.*member = json.required(key).uint32(1);
    for (const auto& [key, member] : entry_types) entry.*member = enumerator_from(json.required(key), all_components);
    entry.saturating = json["saturatingAccumulation"].boolean();
    if (&dimensions == &granularities) std::ignore = json.required("scope");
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

Json json_of_float_controls(const Capabilities& capabilities) {
  Json json;
  for (const FloatControlInfo& info : float_controls) {
    for (const uint32_t bits : float_control_widths) {
      json[property_name(info.control, bits)] = capabilities.has(info.control, bits);
    }
  }
  return json;
}

uint32_t float_controls_from(const JsonValue& json, const Capabilities& defaults) {
  uint32_t found = 0;
  for (const FloatControlInfo& info : float_controls) {
    for (const uint32_t bits : float_control_widths) {
      if (json[property_name(info.control, bits)].boolean(defaults.has(info.control, bits))) {
        found |= float_control_bit(info.control, bits);
      }
    }
  }
  return found;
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
  // A file may leave these out, and what is unknown must not turn into "none" when it is written again.
  if (capabilities.compute_queue_families != 0) {
    json["float_controls"] = json_of_float_controls(capabilities);
    json["compute_queue_families"] = capabilities.compute_queue_families;
    json["buffer_mebibytes"] = capabilities.buffer_mebibytes;
  }
  json["entries"] = json_of(capabilities.entries, sizes);
  json["flexible_entries"] = json_of(capabilities.flexible_entries, granularities);
  if (!capabilities.nv_entries.empty()) json["nv_entries"] = json_of(capabilities.nv_entries, sizes);
  json["properties2"] = Json::array();
  for (const Properties2Query& query : capabilities.properties2) json["properties2"].push_back(json_of(query));
  json["unknown_entries"] = capabilities.unknown_entries;
  return json;
}

Capabilities capabilities_from(const JsonValue& json) {
  constexpr uint32_t vulkan_1_3 = (1U << 22U) | (3U << 12U);
  const bool is_older = json["properties"]["apiVersion"].uint32(vulkan_1_3) < vulkan_1_3;
  return capabilities_from(json, {.features = is_older ? FeatureSet{} : assumed_features});
}

Capabilities capabilities_from(const JsonValue& json, const Capabilities& defaults) {
  Capabilities capabilities{
      .identity = identity_from(json["properties"]),
      .extensions = json["extensions"].texts(),
      .limits = limits_from(json["limits"], defaults.limits),
      .entries = entries_from(json["entries"], sizes),
      .flexible_entries = entries_from(json["flexible_entries"], granularities),
      .unknown_entries = json["unknown_entries"].texts(),
      .float_controls = float_controls_from(json["float_controls"], defaults),
      .compute_queue_families = json["compute_queue_families"].uint32(defaults.compute_queue_families),
      .buffer_mebibytes = json["buffer_mebibytes"].uint32(defaults.buffer_mebibytes),
      .nv_entries = entries_from(json["nv_entries"], sizes)};
  std::ranges::sort(capabilities.extensions);
  // A short profile has this one limit beside its entries.
  capabilities.limits.subgroup_size = json["subgroupSize"].uint32(capabilities.limits.subgroup_size);
  for (const FeatureInfo& info : all_features()) {
    const JsonValue member = json["features"][info.structure][info.member];
    if (member.boolean(defaults.has(info.feature))) capabilities.features.add(info.feature);
  }
  for (const JsonValue& query : json["properties2"].elements()) capabilities.properties2.push_back(query_from(query));
  return capabilities;
}

}  // namespace coopcheck
