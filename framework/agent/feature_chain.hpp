#pragma once

#include <vector>

#include "framework/agent/api.hpp"
#include "framework/model/device/feature.hpp"

namespace coopcheck {

// A pNext chain of Vulkan's feature structures, for asking a device and for creating one.
class FeatureChain {
 public:
  // Links the structures that hold any of `features`, with every member false.
  explicit FeatureChain(FeatureSet features);
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;
  ~FeatureChain() = default;

  VkPhysicalDeviceFeatures2* head() { return &core_; }
  VkBool32& operator[](Feature feature) { return *locate(feature).member; }

 private:
  struct Slot {
    void* structure;
    VkBool32* member;
  };
  Slot locate(Feature feature);

  VkPhysicalDeviceFeatures2 core_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features core11_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features core12_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features core13_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceRobustness2FeaturesEXT robustness2_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR khr_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR};
  VkPhysicalDeviceShaderBfloat16FeaturesKHR bfloat16_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_BFLOAT16_FEATURES_KHR};
  VkPhysicalDeviceShaderFloat8FeaturesEXT float8_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT8_FEATURES_EXT};
  VkPhysicalDeviceCooperativeMatrix2FeaturesNV nv2_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_2_FEATURES_NV};
  VkPhysicalDeviceCooperativeMatrixDecodeVectorFeaturesNV decode_vector_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_DECODE_VECTOR_FEATURES_NV};
  VkPhysicalDeviceCooperativeMatrixConversionFeaturesQCOM qcom_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_CONVERSION_FEATURES_QCOM};
  VkPhysicalDeviceCooperativeMatrixMaintenance1FeaturesEXT maintenance1_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_MAINTENANCE_1_FEATURES_EXT};
  VkPhysicalDeviceShaderLongVectorFeaturesEXT long_vector_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_LONG_VECTOR_FEATURES_EXT};
  VkPhysicalDeviceShaderObjectFeaturesEXT shader_object_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT};
};

}  // namespace coopcheck
