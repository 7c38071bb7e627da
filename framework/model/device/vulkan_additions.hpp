#pragma once

// Declarations from the Vulkan 1.4.365 registry that our Vulkan-Headers lack. Include Vulkan's header first. Nothing
// else in this folder includes this file: it is here because both the suite and the reference driver need it.

// NOLINTBEGIN(readability-identifier-naming): these are Vulkan's names.
#ifndef VK_QCOM_cooperative_matrix_conversion
inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_CONVERSION_FEATURES_QCOM =
    static_cast<VkStructureType>(1000172000);
struct VkPhysicalDeviceCooperativeMatrixConversionFeaturesQCOM {
  VkStructureType sType;
  void* pNext;
  VkBool32 cooperativeMatrixConversion;
};
#endif

#ifndef VK_NV_cooperative_matrix_decode_vector
inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_DECODE_VECTOR_FEATURES_NV =
    static_cast<VkStructureType>(1000689000);
struct VkPhysicalDeviceCooperativeMatrixDecodeVectorFeaturesNV {
  VkStructureType sType;
  void* pNext;
  VkBool32 cooperativeMatrixDecodeVector;
};
#endif

#ifndef VK_ARM_cooperative_matrix_layouts
inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_LAYOUTS_FEATURES_ARM =
    static_cast<VkStructureType>(1000670000);
struct VkPhysicalDeviceCooperativeMatrixLayoutsFeaturesARM {
  VkStructureType sType;
  void* pNext;
  VkBool32 cooperativeMatrixArmLayouts;
};
#endif

#ifndef VK_EXT_shader_split_barrier
inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SPLIT_BARRIER_FEATURES_EXT =
    static_cast<VkStructureType>(1000305000);

struct VkPhysicalDeviceShaderSplitBarrierFeaturesEXT {
  VkStructureType sType;
  void* pNext;
  VkBool32 shaderSplitBarrier;
};
#endif

#ifndef VK_EXT_cooperative_matrix_maintenance1
inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_MAINTENANCE_1_FEATURES_EXT =
    static_cast<VkStructureType>(1000659000);
inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_INFO_2_EXT =
    static_cast<VkStructureType>(1000659001);
inline constexpr auto VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_2_EXT = static_cast<VkStructureType>(1000659002);
inline constexpr VkFlags VK_COOPERATIVE_MATRIX_SATURATING_ACCUMULATION_BIT_EXT = 0x1;

struct VkPhysicalDeviceCooperativeMatrixMaintenance1FeaturesEXT {
  VkStructureType sType;
  void* pNext;
  VkBool32 cooperativeMatrixProperties2;
  VkBool32 cooperativeMatrixReductions;
  VkBool32 cooperativeMatrixConversions;
  VkBool32 cooperativeMatrixPerElementOperations;
  VkBool32 cooperativeMatrixGetCoordinate;
};

struct VkPhysicalDeviceCooperativeMatrixInfo2EXT {
  VkStructureType sType;
  const void* pNext;
  VkScopeKHR scope;
  uint32_t invocations;
  uint32_t subgroupSize;
  VkFlags flags;
};

struct VkCooperativeMatrixProperties2EXT {
  VkStructureType sType;
  void* pNext;
  uint32_t MGranularity;
  uint32_t NGranularity;
  uint32_t KGranularity;
  VkComponentTypeKHR AType;
  VkComponentTypeKHR BType;
  VkComponentTypeKHR CType;
  VkComponentTypeKHR ResultType;
};

using PFN_vkGetPhysicalDeviceCooperativeMatrixProperties2EXT = VkResult(VKAPI_PTR*)(
    VkPhysicalDevice, const VkPhysicalDeviceCooperativeMatrixInfo2EXT*, uint32_t*, VkCooperativeMatrixProperties2EXT*);
#endif
// NOLINTEND(readability-identifier-naming)
