#include "reference/driver/icd/properties.hpp"

#include <cstring>

#include "reference/driver/icd/objects.hpp"

namespace coopcheck::driver {
namespace {

constexpr uint32_t many = 1U << 16U;

// The limits of images and graphics are zero: the device has neither.
VkPhysicalDeviceLimits limits_of(const Limits& limits) {
  const auto& [x, y, z] = limits.max_compute_workgroup_size;
  return {.maxUniformBufferRange = max_uniform_buffer_range,
          .maxStorageBufferRange = limits.max_storage_buffer_range,
          .maxPushConstantsSize = max_push_constant_bytes,
          .maxMemoryAllocationCount = many,
          .bufferImageGranularity = 1,
          .maxBoundDescriptorSets = max_descriptor_sets,
          .maxPerStageDescriptorUniformBuffers = many,
          .maxPerStageDescriptorStorageBuffers = many,
          .maxPerStageResources = many,
          .maxDescriptorSetUniformBuffers = many,
          .maxDescriptorSetUniformBuffersDynamic = many,
          .maxDescriptorSetStorageBuffers = many,
          .maxDescriptorSetStorageBuffersDynamic = many,
          .maxComputeSharedMemorySize = limits.max_compute_shared_memory_size,
          .maxComputeWorkGroupCount = {max_group_count, max_group_count, max_group_count},
          .maxComputeWorkGroupInvocations = limits.max_compute_workgroup_invocations,
          .maxComputeWorkGroupSize = {x, y, z},
          .minMemoryMapAlignment = memory_alignment,
          .minTexelBufferOffsetAlignment = memory_alignment,
          .minUniformBufferOffsetAlignment = uniform_buffer_alignment,
          .minStorageBufferOffsetAlignment = limits.min_storage_buffer_offset_alignment,
          .timestampComputeAndGraphics = VK_TRUE,
          .timestampPeriod = 1,
          .discreteQueuePriorities = 2,
          .optimalBufferCopyOffsetAlignment = 1,
          .optimalBufferCopyRowPitchAlignment = 1,
          .nonCoherentAtomSize = 1};
}

// The structure of a promoted extension is a run of these members.
struct Sheet {
  VkPhysicalDeviceProperties core;
  VkPhysicalDeviceVulkan11Properties v11;
  VkPhysicalDeviceVulkan12Properties v12;
  VkPhysicalDeviceVulkan13Properties v13;
  VkPhysicalDeviceRobustness2PropertiesEXT robust;
  VkPhysicalDeviceCooperativeMatrixPropertiesKHR khr;
  VkPhysicalDeviceCooperativeMatrix2PropertiesNV nv2;
  VkPhysicalDeviceShaderLongVectorPropertiesEXT vectors;
  VkPhysicalDeviceShaderObjectPropertiesEXT objects;
  VkPhysicalDevicePipelineRobustnessPropertiesEXT defaults;
};

Sheet sheet_of(const Capabilities& profile) {
  const Identity& identity = profile.identity;
  const Limits& limits = profile.limits;
  Sheet sheet{
      .core = {.apiVersion = identity.api_version,
               .driverVersion = identity.driver_version,
               .vendorID = identity.vendor_id,
               .deviceID = identity.device_id,
               .deviceType = static_cast<VkPhysicalDeviceType>(identity.device_type),
               .limits = limits_of(limits)},
      .v11 = {.subgroupSize = limits.subgroup_size,
              .subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT,
              .subgroupSupportedOperations = limits.subgroup_supported_operations,
              .maxPerSetDescriptors = many,
              .maxMemoryAllocationSize = max_allocation_bytes(profile)},
      .v12 = {.driverID = static_cast<VkDriverId>(identity.driver_id),
              .denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
              .roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
              .maxTimelineSemaphoreValueDifference = UINT64_MAX},
      .v13 = {.minSubgroupSize = limits.min_subgroup_size,
              .maxSubgroupSize = limits.max_subgroup_size,
              .maxComputeWorkgroupSubgroups = limits.max_compute_workgroup_subgroups,
              .requiredSubgroupSizeStages = limits.required_subgroup_size_stages,
              .storageTexelBufferOffsetAlignmentBytes = memory_alignment,
              .uniformTexelBufferOffsetAlignmentBytes = memory_alignment,
              .maxBufferSize = max_allocation_bytes(profile)},
      .robust = {.robustStorageBufferAccessSizeAlignment = 1, .robustUniformBufferAccessSizeAlignment = 1},
      .khr = {.cooperativeMatrixSupportedStages = limits.cooperative_matrix_supported_stages},
      .nv2 = {.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = limits.workgroup_scope_max_workgroup_size,
              .cooperativeMatrixFlexibleDimensionsMaxDimension = limits.flexible_dimensions_max_dimension,
              .cooperativeMatrixWorkgroupScopeReservedSharedMemory = limits.workgroup_scope_reserved_shared_memory},
      .vectors = {.maxVectorComponents = 1024},
      .objects = {.shaderBinaryVersion = 1},
      .defaults = {.defaultRobustnessStorageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT,
                   .defaultRobustnessUniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT,
                   .defaultRobustnessVertexInputs = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT,
                   .defaultRobustnessImages = VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DISABLED_EXT}};
  std::array<VkBool32, float_controls.size() * float_control_widths.size()> controls{};
  for (uint32_t i = 0; i < controls.size(); ++i) controls[i] = (profile.float_controls >> i) & 1U;
  std::memcpy(reinterpret_cast<char*>(&sheet) + offsetof(Sheet, v12.shaderSignedZeroInfNanPreserveFloat16),
              controls.data(), sizeof controls);
  copy_text(identity.device_name, sheet.core.deviceName);
  copy_text(identity.driver_name, sheet.v12.driverName);
  copy_text(identity.driver_info, sheet.v12.driverInfo);
  for (uint8_t* const uuid :
       {sheet.core.pipelineCacheUUID, sheet.v11.deviceUUID, sheet.v11.driverUUID, sheet.objects.shaderBinaryUUID}) {
    std::ranges::copy(format_uuid, uuid);
  }
  return sheet;
}

struct SheetPart {
  VkStructureType type;
  size_t begin;
  size_t end;
};

#define PART(name, first, last)                                              \
  SheetPart {                                                                \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name, offsetof(Sheet, first),        \
        offsetof(Sheet, last) + sizeof(decltype(std::declval<Sheet>().last)) \
  }
constexpr std::array parts{
    PART(PROPERTIES_2, core, core),
    PART(VULKAN_1_1_PROPERTIES, v11.deviceUUID, v11.maxMemoryAllocationSize),
    PART(VULKAN_1_2_PROPERTIES, v12.driverID, v12.framebufferIntegerColorSampleCounts),
    PART(VULKAN_1_3_PROPERTIES, v13.minSubgroupSize, v13.maxBufferSize),
    PART(ID_PROPERTIES, v11.deviceUUID, v11.deviceLUIDValid),
    PART(SUBGROUP_PROPERTIES, v11.subgroupSize, v11.subgroupQuadOperationsInAllStages),
    PART(MAINTENANCE_3_PROPERTIES, v11.maxPerSetDescriptors, v11.maxMemoryAllocationSize),
    PART(DRIVER_PROPERTIES, v12.driverID, v12.conformanceVersion),
    PART(FLOAT_CONTROLS_PROPERTIES, v12.denormBehaviorIndependence, v12.shaderRoundingModeRTZFloat64),
    PART(TIMELINE_SEMAPHORE_PROPERTIES, v12.maxTimelineSemaphoreValueDifference,
         v12.maxTimelineSemaphoreValueDifference),
    PART(SUBGROUP_SIZE_CONTROL_PROPERTIES, v13.minSubgroupSize, v13.requiredSubgroupSizeStages),
    PART(SHADER_INTEGER_DOT_PRODUCT_PROPERTIES, v13.integerDotProduct8BitUnsignedAccelerated,
         v13.integerDotProductAccumulatingSaturating64BitMixedSignednessAccelerated),
    PART(MAINTENANCE_4_PROPERTIES, v13.maxBufferSize, v13.maxBufferSize),
    PART(ROBUSTNESS_2_PROPERTIES_EXT, robust.robustStorageBufferAccessSizeAlignment,
         robust.robustUniformBufferAccessSizeAlignment),
    PART(COOPERATIVE_MATRIX_PROPERTIES_KHR, khr.cooperativeMatrixSupportedStages, khr.cooperativeMatrixSupportedStages),
    PART(COOPERATIVE_MATRIX_PROPERTIES_NV, khr.cooperativeMatrixSupportedStages, khr.cooperativeMatrixSupportedStages),
    PART(COOPERATIVE_MATRIX_2_PROPERTIES_NV, nv2.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize,
         nv2.cooperativeMatrixWorkgroupScopeReservedSharedMemory),
    PART(SHADER_LONG_VECTOR_PROPERTIES_EXT, vectors.maxVectorComponents, vectors.maxVectorComponents),
    PART(SHADER_OBJECT_PROPERTIES_EXT, objects.shaderBinaryUUID, objects.shaderBinaryVersion),
    PART(PIPELINE_ROBUSTNESS_PROPERTIES_EXT, defaults.defaultRobustnessStorageBuffers,
         defaults.defaultRobustnessImages),
};

}  // namespace

void write_properties(const Capabilities& profile, VkPhysicalDeviceProperties2& chain) {
  const Sheet sheet = sheet_of(profile);
  for (auto* link = reinterpret_cast<VkBaseOutStructure*>(&chain); link != nullptr; link = link->pNext) {
    const auto* const known = std::ranges::find(parts, link->sType, &SheetPart::type);
    if (known == parts.end()) continue;
    std::memcpy(link + 1, reinterpret_cast<const char*>(&sheet) + known->begin, known->end - known->begin);
  }
}

}  // namespace coopcheck::driver
