#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/device/feature.hpp"
#include "framework/model/device/float_controls.hpp"
#include "framework/model/device/shape.hpp"

namespace coopcheck {

// The values are VkPhysicalDeviceType's.
enum class DeviceType : uint8_t { other, integrated_gpu, discrete_gpu, virtual_gpu, cpu };

// The reference driver's driverName. Whatever device it claims to be, reports label it as simulated.
inline constexpr std::string_view reference_driver_name = "coopcheck reference";

struct Identity {
  std::string device_name;
  DeviceType device_type = DeviceType::other;
  uint32_t vendor_id = 0;
  uint32_t device_id = 0;
  uint32_t api_version = 0;
  uint32_t driver_version = 0;
  uint32_t driver_id = 0;
  std::string driver_name;
  std::string driver_info;

  [[nodiscard]] bool simulated() const { return driver_name == reference_driver_name; }
  // Its compile time grows steeply with the multiplies that a shader spells out, so it gets smaller shaders.
  [[nodiscard]] bool is_software() const { return device_type == DeviceType::cpu; }
  // "simulated", "software" or "hardware".
  [[nodiscard]] std::string_view nature() const;
  bool operator==(const Identity&) const = default;
};

struct Limits {
  uint32_t subgroup_size = 0;
  uint32_t min_subgroup_size = 0;
  uint32_t max_subgroup_size = 0;
  uint32_t max_compute_workgroup_subgroups = 0;
  uint32_t required_subgroup_size_stages = 0;  // VkShaderStageFlags
  uint32_t subgroup_supported_operations = 0;  // VkSubgroupFeatureFlags
  uint32_t max_compute_shared_memory_size = 0;
  uint32_t max_compute_workgroup_invocations = 0;
  std::array<uint32_t, 3> max_compute_workgroup_size{};
  uint32_t max_storage_buffer_range = 0;
  uint32_t min_storage_buffer_offset_alignment = 0;
  uint32_t cooperative_matrix_supported_stages = 0;  // VkShaderStageFlags
  uint32_t workgroup_scope_max_workgroup_size = 0;
  uint32_t flexible_dimensions_max_dimension = 0;
  uint32_t workgroup_scope_reserved_shared_memory = 0;

  bool operator==(const Limits&) const = default;
};

// One question to vkGetPhysicalDeviceCooperativeMatrixProperties2EXT, and the answer.
struct Properties2Query {
  Scope scope = Scope::subgroup;
  uint32_t invocations = 0;
  uint32_t subgroup_size = 0;  // 0 asks what is valid when the size varies.
  bool saturating = false;
  std::vector<Entry> entries;  // They repeat the question's scope, invocations and saturation.

  bool operator==(const Properties2Query&) const = default;
};

// What a device advertises. Cases are a pure function of this.
struct Capabilities {
  Identity identity;
  std::vector<std::string> extensions;  // Sorted; only those that have a Feature, or "cooperative" in their name.
  FeatureSet features;
  Limits limits;
  std::vector<Entry> entries;           // The KHR list in the driver's order, duplicates included.
  std::vector<Entry> flexible_entries;  // NV2's list; m, n and k are granularities.
  std::vector<Properties2Query> properties2;
  std::vector<std::string> unknown_entries;  // In words: entries with a type or scope that coopcheck does not know.
  uint32_t float_controls = 0;               // Of float_control_bit().
  uint32_t compute_queue_families = 0;
  // The largest buffer that a case may ask for: within the device's limits, a quarter of its memory and 8 GiB.
  uint32_t buffer_mebibytes = 0;
  std::vector<Entry> nv_entries;  // Of VK_NV_cooperative_matrix, whose matrices have no use.

  [[nodiscard]] bool has(Feature feature) const { return features.has(feature); }
  [[nodiscard]] bool has(FloatControl control, uint32_t bits) const {
    return bits >= 16 && bits <= 64 && (float_controls & float_control_bit(control, bits)) != 0;
  }
  [[nodiscard]] bool has_extension(std::string_view name) const;
  [[nodiscard]] bool can_require_subgroup_size() const;
  bool operator==(const Capabilities&) const = default;
};

// Families take entries from these two. Some choose by position, so the order is ours: a driver that reorders its
// lists keeps its cases.
//
// A KHR entry of workgroup scope names no workgroup size, so it gets the smallest that every device with that scope
// allows.
std::vector<Entry> distinct_entries(const Capabilities& device);
std::vector<Entry> distinct_flexible_entries(const Capabilities& device);
// Every matrix type that occurs in `entries`, once.
std::vector<MatrixType> matrix_types(const std::vector<Entry>& entries);
inline std::vector<MatrixType> matrix_types(const Capabilities& device) {
  return matrix_types(distinct_entries(device));
}

// Appends `value` unless it is there already.
template <class T>
void add_distinct(std::vector<T>& values, const T& value) {
  if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
}

}  // namespace coopcheck
