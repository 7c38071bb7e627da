#include "reference/driver/icd/features.hpp"

#include <fmt/format.h>

#include <cstring>
#include <optional>

namespace coopcheck::driver {
namespace {

// Every feature that the driver can be asked about. The structure of a promoted extension is a run of these members.
struct Sheet {
  VkPhysicalDeviceFeatures core;
  VkPhysicalDeviceVulkan11Features v11;
  VkPhysicalDeviceVulkan12Features v12;
  VkPhysicalDeviceVulkan13Features v13;
  VkPhysicalDeviceRobustness2FeaturesEXT robust;
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR khr;
  VkPhysicalDeviceShaderBfloat16FeaturesKHR bf16;
  VkPhysicalDeviceShaderFloat8FeaturesEXT fp8;
  VkPhysicalDeviceCooperativeMatrix2FeaturesNV nv2;
  VkPhysicalDeviceCooperativeMatrixDecodeVectorFeaturesNV decode;
  VkPhysicalDeviceCooperativeMatrixConversionFeaturesQCOM qcom;
  VkPhysicalDeviceCooperativeMatrixMaintenance1FeaturesEXT ext;
  VkPhysicalDeviceShaderLongVectorFeaturesEXT vectors;
  VkPhysicalDeviceShaderObjectFeaturesEXT objects;
  VkPhysicalDeviceCooperativeMatrixFeaturesNV legacy_matrix;
  VkPhysicalDeviceCooperativeVectorFeaturesNV legacy_vector;
};

// Positions in a Sheet are counted in VkBool32s.
#define AT(member) (offsetof(Sheet, member) / sizeof(VkBool32))
using Values = std::array<VkBool32, sizeof(Sheet) / sizeof(VkBool32)>;

struct Structure {
  VkStructureType type;
  std::string_view name;
  size_t first;
  size_t count;
};

#define STRUCTURE(name, first, count) \
  Structure { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name, #name, AT(first), count }
constexpr std::array structures{
    STRUCTURE(FEATURES_2, core, sizeof(Sheet::core) / sizeof(VkBool32)),
    STRUCTURE(VULKAN_1_1_FEATURES, v11.storageBuffer16BitAccess, 12),
    STRUCTURE(VULKAN_1_2_FEATURES, v12.samplerMirrorClampToEdge, 47),
    STRUCTURE(VULKAN_1_3_FEATURES, v13.robustImageAccess, 15),
    STRUCTURE(16BIT_STORAGE_FEATURES, v11.storageBuffer16BitAccess, 4),
    STRUCTURE(VARIABLE_POINTERS_FEATURES, v11.variablePointersStorageBuffer, 2),
    STRUCTURE(8BIT_STORAGE_FEATURES, v12.storageBuffer8BitAccess, 3),
    STRUCTURE(SHADER_ATOMIC_INT64_FEATURES, v12.shaderBufferInt64Atomics, 2),
    STRUCTURE(SHADER_FLOAT16_INT8_FEATURES, v12.shaderFloat16, 2),
    STRUCTURE(DESCRIPTOR_INDEXING_FEATURES, v12.shaderInputAttachmentArrayDynamicIndexing, 20),
    STRUCTURE(SCALAR_BLOCK_LAYOUT_FEATURES, v12.scalarBlockLayout, 1),
    STRUCTURE(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES, v12.uniformBufferStandardLayout, 1),
    STRUCTURE(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, v12.shaderSubgroupExtendedTypes, 1),
    STRUCTURE(TIMELINE_SEMAPHORE_FEATURES, v12.timelineSemaphore, 1),
    STRUCTURE(BUFFER_DEVICE_ADDRESS_FEATURES, v12.bufferDeviceAddress, 3),
    STRUCTURE(VULKAN_MEMORY_MODEL_FEATURES, v12.vulkanMemoryModel, 3),
    STRUCTURE(PIPELINE_CREATION_CACHE_CONTROL_FEATURES, v13.pipelineCreationCacheControl, 1),
    STRUCTURE(SUBGROUP_SIZE_CONTROL_FEATURES, v13.subgroupSizeControl, 2),
    STRUCTURE(SYNCHRONIZATION_2_FEATURES, v13.synchronization2, 1),
    STRUCTURE(ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES, v13.shaderZeroInitializeWorkgroupMemory, 1),
    STRUCTURE(SHADER_INTEGER_DOT_PRODUCT_FEATURES, v13.shaderIntegerDotProduct, 1),
    STRUCTURE(MAINTENANCE_4_FEATURES, v13.maintenance4, 1),
    STRUCTURE(ROBUSTNESS_2_FEATURES_EXT, robust.robustBufferAccess2, 3),
    STRUCTURE(COOPERATIVE_MATRIX_FEATURES_KHR, khr.cooperativeMatrix, 2),
    STRUCTURE(SHADER_BFLOAT16_FEATURES_KHR, bf16.shaderBFloat16Type, 3),
    STRUCTURE(SHADER_FLOAT8_FEATURES_EXT, fp8.shaderFloat8, 2),
    STRUCTURE(COOPERATIVE_MATRIX_2_FEATURES_NV, nv2.cooperativeMatrixWorkgroupScope, 7),
    STRUCTURE(COOPERATIVE_MATRIX_DECODE_VECTOR_FEATURES_NV, decode.cooperativeMatrixDecodeVector, 1),
    STRUCTURE(COOPERATIVE_MATRIX_CONVERSION_FEATURES_QCOM, qcom.cooperativeMatrixConversion, 1),
    STRUCTURE(COOPERATIVE_MATRIX_MAINTENANCE_1_FEATURES_EXT, ext.cooperativeMatrixProperties2, 5),
    STRUCTURE(SHADER_LONG_VECTOR_FEATURES_EXT, vectors.longVector, 1),
    STRUCTURE(SHADER_OBJECT_FEATURES_EXT, objects.shaderObject, 1),
    STRUCTURE(COOPERATIVE_MATRIX_FEATURES_NV, legacy_matrix.cooperativeMatrix, 2),
    STRUCTURE(COOPERATIVE_VECTOR_FEATURES_NV, legacy_vector.cooperativeVector, 2),
};

// Members that stand for `count` features in a row, from `feature` on.
struct Run {
  size_t first;
  Feature feature;
  size_t count = 1;
};

constexpr std::array runs{
    Run{AT(core.shaderFloat64), Feature::shader_float64, 3},
    Run{AT(core.robustBufferAccess), Feature::robust_buffer_access},
    Run{AT(v11.storageBuffer16BitAccess), Feature::storage_16bit},
    Run{AT(v11.variablePointersStorageBuffer), Feature::variable_pointers_storage_buffer, 2},
    Run{AT(v12.storageBuffer8BitAccess), Feature::storage_8bit},
    Run{AT(v12.shaderFloat16), Feature::shader_float16, 2},
    Run{AT(v12.scalarBlockLayout), Feature::scalar_block_layout},
    Run{AT(v12.shaderSubgroupExtendedTypes), Feature::subgroup_extended_types},
    Run{AT(v12.bufferDeviceAddress), Feature::buffer_device_address},
    Run{AT(v12.vulkanMemoryModel), Feature::vulkan_memory_model, 2},
    Run{AT(v13.subgroupSizeControl), Feature::subgroup_size_control, 2},
    Run{AT(v13.shaderZeroInitializeWorkgroupMemory), Feature::zero_initialize_workgroup_memory},
    Run{AT(v13.shaderIntegerDotProduct), Feature::integer_dot_product, 2},
    Run{AT(robust.robustBufferAccess2), Feature::robust_buffer_access2},
    Run{AT(khr.cooperativeMatrix), Feature::cooperative_matrix, 2},
    Run{AT(bf16.shaderBFloat16Type), Feature::bfloat16_type, 3},
    Run{AT(fp8.shaderFloat8), Feature::float8, 2},
    Run{AT(nv2.cooperativeMatrixWorkgroupScope), Feature::nv2_workgroup_scope, 7},
    Run{AT(decode.cooperativeMatrixDecodeVector), Feature::decode_vector},
    Run{AT(qcom.cooperativeMatrixConversion), Feature::qcom_conversion},
    Run{AT(ext.cooperativeMatrixProperties2), Feature::maintenance1_properties2, 5},
    Run{AT(vectors.longVector), Feature::long_vector},
    Run{AT(objects.shaderObject), Feature::shader_object},
};

// Capability files do not record these, and every profile has them.
constexpr std::array always_supported{AT(core.shaderUniformBufferArrayDynamicIndexing),
                                      AT(core.shaderStorageBufferArrayDynamicIndexing),
                                      AT(v12.uniformBufferStandardLayout),
                                      AT(v12.timelineSemaphore),
                                      AT(v12.subgroupBroadcastDynamicId),
                                      AT(v13.pipelineCreationCacheControl),
                                      AT(v13.synchronization2)};

std::optional<Feature> feature_at(size_t position) {
  for (const Run& run : runs) {
    if (position < run.first || position >= run.first + run.count) continue;
    return static_cast<Feature>(static_cast<size_t>(run.feature) + position - run.first);
  }
  return std::nullopt;
}

Values supported_by(const Capabilities& profile) {
  Values values{};
  for (size_t i = 0; i < values.size(); ++i) {
    if (const auto feature = feature_at(i); feature && profile.has(*feature)) values[i] = VK_TRUE;
  }
  for (const size_t position : always_supported) values[position] = VK_TRUE;
  // Narrow types work in uniform buffers and push constants too.
  for (const size_t storage : {AT(v11.storageBuffer16BitAccess), AT(v12.storageBuffer8BitAccess)}) {
    values[storage + 1] = values[storage + 2] = values[storage];
  }
  return values;
}

void add_requests(const Structure& structure, const void* members, const Values& supported, FeatureSet& requested) {
  for (size_t i = 0; i < structure.count; ++i) {
    if (static_cast<const VkBool32*>(members)[i] == VK_FALSE) continue;
    const std::optional<Feature> feature = feature_at(structure.first + i);
    if (supported[structure.first + i] == VK_FALSE) {
      const std::string name = feature ? describe(*feature) : fmt::format("feature {} of {}", i + 1, structure.name);
      throw Diagnosis("coopcheck-unsupported-feature", "vkCreateDevice enables " + name + ", which the device lacks");
    }
    if (feature) requested.add(*feature);
  }
}

}  // namespace

void write_features(const Capabilities& profile, VkPhysicalDeviceFeatures2& chain) {
  const Values values = supported_by(profile);
  for (auto* link = reinterpret_cast<VkBaseOutStructure*>(&chain); link != nullptr; link = link->pNext) {
    const auto* const known = std::ranges::find(structures, link->sType, &Structure::type);
    if (known != structures.end()) std::memcpy(link + 1, &values[known->first], known->count * sizeof(VkBool32));
  }
}

FeatureSet requested_features(const Capabilities& profile, const VkDeviceCreateInfo& info) {
  const Values supported = supported_by(profile);
  FeatureSet requested;
  if (info.pEnabledFeatures != nullptr) add_requests(structures.front(), info.pEnabledFeatures, supported, requested);
  for (const Structure& structure : structures) {
    if (const auto* link = find_in_chain<VkBaseInStructure>(info.pNext, structure.type)) {
      add_requests(structure, link + 1, supported, requested);
    }
  }
  return requested;
}

}  // namespace coopcheck::driver
