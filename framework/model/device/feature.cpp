#include "framework/model/device/feature.hpp"

#include <array>

namespace coopcheck {
namespace {

struct Structure {
  std::string_view name;
  std::string_view extension;

  [[nodiscard]] constexpr FeatureInfo member(Feature feature, std::string_view member_name) const {
    return {feature, member_name, name, extension};
  }
};

constexpr Structure core{"VkPhysicalDeviceFeatures", ""};
constexpr Structure core11{"VkPhysicalDeviceVulkan11Features", ""};
constexpr Structure core12{"VkPhysicalDeviceVulkan12Features", ""};
constexpr Structure core13{"VkPhysicalDeviceVulkan13Features", ""};
constexpr Structure robustness2{"VkPhysicalDeviceRobustness2FeaturesEXT", "VK_EXT_robustness2"};
constexpr Structure khr{"VkPhysicalDeviceCooperativeMatrixFeaturesKHR", "VK_KHR_cooperative_matrix"};
constexpr Structure bfloat16{"VkPhysicalDeviceShaderBfloat16FeaturesKHR", "VK_KHR_shader_bfloat16"};
constexpr Structure float8{"VkPhysicalDeviceShaderFloat8FeaturesEXT", "VK_EXT_shader_float8"};
constexpr Structure nv2{"VkPhysicalDeviceCooperativeMatrix2FeaturesNV", "VK_NV_cooperative_matrix2"};
constexpr Structure decode_vector{"VkPhysicalDeviceCooperativeMatrixDecodeVectorFeaturesNV",
                                  "VK_NV_cooperative_matrix_decode_vector"};
constexpr Structure qcom{"VkPhysicalDeviceCooperativeMatrixConversionFeaturesQCOM",
                         "VK_QCOM_cooperative_matrix_conversion"};
constexpr Structure maintenance1{"VkPhysicalDeviceCooperativeMatrixMaintenance1FeaturesEXT",
                                 "VK_EXT_cooperative_matrix_maintenance1"};
constexpr Structure long_vector{"VkPhysicalDeviceShaderLongVectorFeaturesEXT", "VK_EXT_shader_long_vector"};
constexpr Structure shader_object{"VkPhysicalDeviceShaderObjectFeaturesEXT", "VK_EXT_shader_object"};

constexpr std::array table{
    core.member(Feature::shader_float64, "shaderFloat64"),
    core.member(Feature::shader_int64, "shaderInt64"),
    core.member(Feature::shader_int16, "shaderInt16"),
    core.member(Feature::robust_buffer_access, "robustBufferAccess"),
    core11.member(Feature::storage_16bit, "storageBuffer16BitAccess"),
    core11.member(Feature::variable_pointers_storage_buffer, "variablePointersStorageBuffer"),
    core11.member(Feature::variable_pointers, "variablePointers"),
    core12.member(Feature::storage_8bit, "storageBuffer8BitAccess"),
    core12.member(Feature::shader_float16, "shaderFloat16"),
    core12.member(Feature::shader_int8, "shaderInt8"),
    core12.member(Feature::scalar_block_layout, "scalarBlockLayout"),
    core12.member(Feature::subgroup_extended_types, "shaderSubgroupExtendedTypes"),
    core12.member(Feature::buffer_device_address, "bufferDeviceAddress"),
    core12.member(Feature::vulkan_memory_model, "vulkanMemoryModel"),
    core12.member(Feature::vulkan_memory_model_device_scope, "vulkanMemoryModelDeviceScope"),
    core13.member(Feature::subgroup_size_control, "subgroupSizeControl"),
    core13.member(Feature::compute_full_subgroups, "computeFullSubgroups"),
    core13.member(Feature::zero_initialize_workgroup_memory, "shaderZeroInitializeWorkgroupMemory"),
    core13.member(Feature::integer_dot_product, "shaderIntegerDotProduct"),
    core13.member(Feature::maintenance4, "maintenance4"),
    robustness2.member(Feature::robust_buffer_access2, "robustBufferAccess2"),
    khr.member(Feature::cooperative_matrix, "cooperativeMatrix"),
    khr.member(Feature::matrix_robust_buffer_access, "cooperativeMatrixRobustBufferAccess"),
    bfloat16.member(Feature::bfloat16_type, "shaderBFloat16Type"),
    bfloat16.member(Feature::bfloat16_dot_product, "shaderBFloat16DotProduct"),
    bfloat16.member(Feature::bfloat16_matrix, "shaderBFloat16CooperativeMatrix"),
    float8.member(Feature::float8, "shaderFloat8"),
    float8.member(Feature::float8_matrix, "shaderFloat8CooperativeMatrix"),
    nv2.member(Feature::nv2_workgroup_scope, "cooperativeMatrixWorkgroupScope"),
    nv2.member(Feature::nv2_flexible_dimensions, "cooperativeMatrixFlexibleDimensions"),
    nv2.member(Feature::nv2_reductions, "cooperativeMatrixReductions"),
    nv2.member(Feature::nv2_conversions, "cooperativeMatrixConversions"),
    nv2.member(Feature::nv2_per_element_operations, "cooperativeMatrixPerElementOperations"),
    nv2.member(Feature::nv2_tensor_addressing, "cooperativeMatrixTensorAddressing"),
    nv2.member(Feature::nv2_block_loads, "cooperativeMatrixBlockLoads"),
    decode_vector.member(Feature::decode_vector, "cooperativeMatrixDecodeVector"),
    qcom.member(Feature::qcom_conversion, "cooperativeMatrixConversion"),
    maintenance1.member(Feature::maintenance1_properties2, "cooperativeMatrixProperties2"),
    maintenance1.member(Feature::maintenance1_reductions, "cooperativeMatrixReductions"),
    maintenance1.member(Feature::maintenance1_conversions, "cooperativeMatrixConversions"),
    maintenance1.member(Feature::maintenance1_per_element_operations, "cooperativeMatrixPerElementOperations"),
    maintenance1.member(Feature::maintenance1_get_coordinate, "cooperativeMatrixGetCoordinate"),
    long_vector.member(Feature::long_vector, "longVector"),
    shader_object.member(Feature::shader_object, "shaderObject"),
};

constexpr bool table_is_in_order() {
  for (size_t i = 0; i < table.size(); ++i) {
    if (static_cast<size_t>(table[i].feature) != i) return false;
  }
  return true;
}
static_assert(table_is_in_order() && table.size() <= 64, "info_of indexes the table, and FeatureSet is one word");

}  // namespace

std::span<const FeatureInfo> all_features() { return table; }

const FeatureInfo& info_of(Feature feature) { return table.at(static_cast<size_t>(feature)); }

std::string describe(Feature feature) {
  const FeatureInfo& info = info_of(feature);
  std::string text(info.member);
  if (!info.extension.empty()) text.append(" of ").append(info.extension);
  return text;
}

std::vector<Feature> FeatureSet::list() const {
  std::vector<Feature> features;
  for (const FeatureInfo& info : table) {
    if (has(info.feature)) features.push_back(info.feature);
  }
  return features;
}

FeatureSet scalar_features(Component type) {
  switch (type) {
    case Component::f16: return {Feature::shader_float16, Feature::storage_16bit};
    case Component::f64: return {Feature::shader_float64};
    case Component::bf16: return {Feature::bfloat16_type, Feature::storage_16bit};
    case Component::e4m3:
    case Component::e5m2: return {Feature::float8, Feature::storage_8bit};
    case Component::s8:
    case Component::u8: return {Feature::shader_int8, Feature::storage_8bit};
    case Component::s16:
    case Component::u16: return {Feature::shader_int16, Feature::storage_16bit};
    case Component::s64:
    case Component::u64: return {Feature::shader_int64};
    default: return {};
  }
}

FeatureSet matrix_features(Component type) {
  FeatureSet features = scalar_features(type);
  features.add({Feature::cooperative_matrix, Feature::vulkan_memory_model});
  if (type == Component::bf16) features.add(Feature::bfloat16_matrix);
  if (is_float8(type)) features.add(Feature::float8_matrix);
  return features;
}

}  // namespace coopcheck
