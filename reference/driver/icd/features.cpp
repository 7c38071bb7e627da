#include "reference/driver/icd/features.hpp"

#include <fmt/format.h>

#include <cstring>

#include "framework/model/device/feature_structures.hpp"

namespace coopcheck::driver {
namespace {

// The number of VkBool32s in a feature structure. sizeof would count its padding too.
template <class Type, class... Members>
constexpr size_t member_count() {
  if constexpr (requires { Type{VkStructureType{}, nullptr, Members{}..., VkBool32{}}; }) {
    return member_count<Type, Members..., VkBool32>();
  } else {
    return sizeof...(Members);
  }
}

struct Structure {
  VkStructureType type;
  std::string_view name;
  std::span<const VkBool32> supported;
};

// Every structure that the driver can be asked about, with the answers in `all`.
std::vector<Structure> structures_of(const FeatureStructures& all) {
  const VkPhysicalDeviceFeatures& core = all.core.features;
  static constexpr std::array<VkBool32, 8> none{};
  static constexpr VkBool32 yes = VK_TRUE;
#define STRUCTURE(Type, stype, first) \
  {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##stype, #stype, {first, member_count<Type>()}},
#define ROW(name, Type, stype, ...) STRUCTURE(Type, stype, reinterpret_cast<const VkBool32*>(&all.name.pNext + 1))
// The structure of a promoted extension repeats a run of a core structure's members.
#define PROMOTED(Name, stype, first) STRUCTURE(VkPhysicalDevice##Name##Features, stype##_FEATURES, &all.first)
  // clang-format off
  return {
      {all.core.sType, "FEATURES_2", {&core.robustBufferAccess, sizeof(core) / sizeof(VkBool32)}},
      COOPCHECK_FEATURE_STRUCTURES(ROW)
      PROMOTED(16BitStorage, 16BIT_STORAGE, core11.storageBuffer16BitAccess)
      PROMOTED(VariablePointers, VARIABLE_POINTERS, core11.variablePointersStorageBuffer)
      PROMOTED(8BitStorage, 8BIT_STORAGE, core12.storageBuffer8BitAccess)
      PROMOTED(ShaderAtomicInt64, SHADER_ATOMIC_INT64, core12.shaderBufferInt64Atomics)
      PROMOTED(ShaderFloat16Int8, SHADER_FLOAT16_INT8, core12.shaderFloat16)
      PROMOTED(DescriptorIndexing, DESCRIPTOR_INDEXING, core12.shaderInputAttachmentArrayDynamicIndexing)
      PROMOTED(ScalarBlockLayout, SCALAR_BLOCK_LAYOUT, core12.scalarBlockLayout)
      PROMOTED(UniformBufferStandardLayout, UNIFORM_BUFFER_STANDARD_LAYOUT, core12.uniformBufferStandardLayout)
      PROMOTED(ShaderSubgroupExtendedTypes, SHADER_SUBGROUP_EXTENDED_TYPES, core12.shaderSubgroupExtendedTypes)
      PROMOTED(TimelineSemaphore, TIMELINE_SEMAPHORE, core12.timelineSemaphore)
      PROMOTED(BufferDeviceAddress, BUFFER_DEVICE_ADDRESS, core12.bufferDeviceAddress)
      PROMOTED(VulkanMemoryModel, VULKAN_MEMORY_MODEL, core12.vulkanMemoryModel)
      PROMOTED(PipelineCreationCacheControl, PIPELINE_CREATION_CACHE_CONTROL, core13.pipelineCreationCacheControl)
      PROMOTED(SubgroupSizeControl, SUBGROUP_SIZE_CONTROL, core13.subgroupSizeControl)
      PROMOTED(Synchronization2, SYNCHRONIZATION_2, core13.synchronization2)
      PROMOTED(ZeroInitializeWorkgroupMemory, ZERO_INITIALIZE_WORKGROUP_MEMORY,
               core13.shaderZeroInitializeWorkgroupMemory)
      PROMOTED(ShaderIntegerDotProduct, SHADER_INTEGER_DOT_PRODUCT, core13.shaderIntegerDotProduct)
      PROMOTED(Maintenance4, MAINTENANCE_4, core13.maintenance4)
      STRUCTURE(VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR, PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
                &yes)
      STRUCTURE(VkPhysicalDeviceCooperativeVectorFeaturesNV, COOPERATIVE_VECTOR_FEATURES_NV, none.data())};
  // clang-format on
}

FeatureStructures supported_by(const Capabilities& profile) {
  FeatureStructures all;
  for (const Feature feature : profile.features.list()) all[feature] = VK_TRUE;
  // Capability files do not record these.
  all.core.features.shaderUniformBufferArrayDynamicIndexing = VK_TRUE;
  all.core.features.shaderStorageBufferArrayDynamicIndexing = VK_TRUE;
  return all;
}

void add_requests(const Structure& structure, const void* members, FeatureStructures& all, FeatureSet& requested) {
  for (size_t i = 0; i < structure.supported.size(); ++i) {
    if (static_cast<const VkBool32*>(members)[i] == VK_FALSE) continue;
    const auto row = std::ranges::find(all_features(), &structure.supported[i],
                                       [&](const FeatureInfo& info) -> const VkBool32* { return &all[info.feature]; });
    const bool has_row = row != all_features().end();
    if (structure.supported[i] == VK_FALSE) {
      const std::string name =
          has_row ? describe(row->feature) : fmt::format("feature {} of {}", i + 1, structure.name);
      throw Diagnosis("coopcheck-unsupported-feature", "vkCreateDevice enables " + name + ", which the device lacks");
    }
    if (has_row) requested.add(row->feature);
  }
}

}  // namespace

void write_features(const Capabilities& profile, VkPhysicalDeviceFeatures2& chain) {
  const FeatureStructures all = supported_by(profile);
  const std::vector<Structure> structures = structures_of(all);
  for (auto* link = reinterpret_cast<VkBaseOutStructure*>(&chain); link != nullptr; link = link->pNext) {
    const auto known = std::ranges::find(structures, link->sType, &Structure::type);
    if (known != structures.end()) std::memcpy(link + 1, known->supported.data(), known->supported.size_bytes());
  }
}

FeatureSet requested_features(const Capabilities& profile, const VkDeviceCreateInfo& info) {
  FeatureStructures all = supported_by(profile);
  const std::vector<Structure> structures = structures_of(all);
  FeatureSet requested;
  if (info.pEnabledFeatures != nullptr) add_requests(structures.front(), info.pEnabledFeatures, all, requested);
  for (const Structure& structure : structures) {
    if (const auto* link = find_in_chain<VkBaseInStructure>(info.pNext, structure.type)) {
      add_requests(structure, link + 1, all, requested);
    }
  }
  return requested;
}

}  // namespace coopcheck::driver
