#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/device/component.hpp"

namespace coopcheck {

// The Vulkan features that coopcheck asks about.
enum class Feature : uint8_t {
  shader_float64,
  shader_int64,
  shader_int16,
  robust_buffer_access,
  storage_16bit,
  variable_pointers_storage_buffer,
  variable_pointers,
  storage_8bit,
  shader_float16,
  shader_int8,
  scalar_block_layout,
  subgroup_extended_types,
  buffer_device_address,
  vulkan_memory_model,
  vulkan_memory_model_device_scope,
  subgroup_size_control,
  compute_full_subgroups,
  zero_initialize_workgroup_memory,
  integer_dot_product,
  maintenance4,
  robust_buffer_access2,
  cooperative_matrix,
  matrix_robust_buffer_access,
  bfloat16_type,
  bfloat16_dot_product,
  bfloat16_matrix,
  float8,
  float8_matrix,
  nv2_workgroup_scope,
  nv2_flexible_dimensions,
  nv2_reductions,
  nv2_conversions,
  nv2_per_element_operations,
  nv2_tensor_addressing,
  nv2_block_loads,
  decode_vector,
  qcom_conversion,
  maintenance1_properties2,
  maintenance1_reductions,
  maintenance1_conversions,
  maintenance1_per_element_operations,
  maintenance1_get_coordinate,
  long_vector,
  shader_object,
};

struct FeatureInfo {
  Feature feature;
  std::string_view member;     // Vulkan's name. NV2 and maintenance1 share some, so it is unique only in its structure.
  std::string_view structure;  // The Vulkan structure that holds it.
  std::string_view extension;  // Empty for the core features of Vulkan 1.3.
};

std::span<const FeatureInfo> all_features();
const FeatureInfo& info_of(Feature feature);
// For messages: "cooperativeMatrixReductions of VK_NV_cooperative_matrix2".
std::string describe(Feature feature);

class FeatureSet {
 public:
  constexpr FeatureSet() = default;
  constexpr FeatureSet(std::initializer_list<Feature> features) {
    for (const Feature feature : features) add(feature);
  }

  constexpr void add(Feature feature) { bits_ |= bit(feature); }
  constexpr void add(FeatureSet others) { bits_ |= others.bits_; }
  [[nodiscard]] constexpr bool has(Feature feature) const { return (bits_ & bit(feature)) != 0; }
  [[nodiscard]] constexpr bool has_all(FeatureSet others) const { return others.without(*this).empty(); }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  [[nodiscard]] constexpr FeatureSet without(FeatureSet others) const {
    others.bits_ = bits_ & ~others.bits_;
    return others;
  }
  [[nodiscard]] std::vector<Feature> list() const;
  auto operator<=>(const FeatureSet&) const = default;

 private:
  static constexpr uint64_t bit(Feature feature) { return uint64_t{1} << static_cast<unsigned>(feature); }
  uint64_t bits_ = 0;
};

// These change the code that a driver generates, or the rules that a shader obeys, so they are off unless a case asks.
inline constexpr FeatureSet opt_in_features{Feature::robust_buffer_access,        Feature::robust_buffer_access2,
                                            Feature::matrix_robust_buffer_access, Feature::nv2_flexible_dimensions,
                                            Feature::maintenance1_properties2,    Feature::shader_object};

// What a shader needs to hold `type` in a variable and in a storage buffer.
FeatureSet scalar_features(Component type);
// The same, and to have matrices of it.
FeatureSet matrix_features(Component type);

}  // namespace coopcheck
