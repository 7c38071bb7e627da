// Descriptor sets of uniform and storage buffers.

#include <fmt/format.h>

#include "reference/driver/icd/objects.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct VkDescriptorSetLayout_T {
  coopcheck::driver::DescriptorArrays bindings;
};

struct VkDescriptorPool_T {
  std::list<VkDescriptorSet_T> sets;
};

// A set carries its own layout, so this has nothing to remember.
struct VkPipelineLayout_T {};
// NOLINTEND(readability-identifier-naming)

namespace coopcheck::driver {
namespace {

bool is_buffer(VkDescriptorType type) {
  return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

bool is_uniform(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
}

bool is_supported(const VkDescriptorSetLayoutCreateInfo& info) {
  return std::ranges::all_of(std::span(info.pBindings, info.bindingCount), is_buffer,
                             &VkDescriptorSetLayoutBinding::descriptorType);
}

VkResult create_set_layout(VkDevice /*device*/, const VkDescriptorSetLayoutCreateInfo* info,
                           const VkAllocationCallbacks* /*allocator*/, VkDescriptorSetLayout* created) {
  require(is_supported(*info), "coopcheck-unsupported", "the device has descriptors only for buffers");
  DescriptorArrays bindings;
  for (const VkDescriptorSetLayoutBinding& binding : std::span(info->pBindings, info->bindingCount)) {
    bindings[binding.binding] = {binding.descriptorType, std::vector<Descriptor>(binding.descriptorCount)};
  }
  *created = new VkDescriptorSetLayout_T{std::move(bindings)};
  return VK_SUCCESS;
}

void get_layout_support(VkDevice /*device*/, const VkDescriptorSetLayoutCreateInfo* info,
                        VkDescriptorSetLayoutSupport* support) {
  support->supported = is_supported(*info) ? VK_TRUE : VK_FALSE;
}

VkResult allocate_sets(VkDevice /*device*/, const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* sets) {
  for (uint32_t i = 0; i < info->descriptorSetCount; ++i) {
    sets[i] = &info->descriptorPool->sets.emplace_back(VkDescriptorSet_T{info->pSetLayouts[i]->bindings});
  }
  return VK_SUCCESS;
}

VkResult free_sets(VkDevice /*device*/, VkDescriptorPool pool, uint32_t count, const VkDescriptorSet* sets) {
  remove_from(pool->sets, std::span(sets, count));
  return VK_SUCCESS;
}

VkResult reset_descriptor_pool(VkDevice /*device*/, VkDescriptorPool pool, VkDescriptorPoolResetFlags /*flags*/) {
  pool->sets.clear();
  return VK_SUCCESS;
}

// An update that is longer than its binding goes on into the following ones.
Descriptor& descriptor_at(VkDescriptorSet set, uint32_t binding, size_t element) {
  for (auto array = set->bindings.find(binding); array != set->bindings.end(); ++array) {
    std::vector<Descriptor>& elements = array->second.elements;
    if (element < elements.size()) return elements[element];
    element -= elements.size();
  }
  throw Diagnosis("VUID-VkWriteDescriptorSet-dstArrayElement-00321",
                  fmt::format("an update of binding {} names a descriptor that the set does not have", binding));
}

Descriptor describe_buffer(VkDevice device, VkDescriptorType type, const VkDescriptorBufferInfo& info) {
  require(info.buffer != VK_NULL_HANDLE, "VUID-VkDescriptorBufferInfo-buffer-02998", "a descriptor has no buffer");
  const Buffer& buffer = *info.buffer;
  const std::span<std::byte> range = buffer.range(info.offset, info.range, "VUID-VkDescriptorBufferInfo-range-00342");
  if (is_uniform(type)) {
    buffer.require_usage(VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, "VUID-VkWriteDescriptorSet-descriptorType-00330");
    require_aligned(device, type, info.offset, "VUID-VkWriteDescriptorSet-descriptorType-00327");
    require(range.size() <= max_uniform_buffer_range, "VUID-VkWriteDescriptorSet-descriptorType-00332",
            "a descriptor's range exceeds maxUniformBufferRange");
  } else {
    buffer.require_usage(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, "VUID-VkWriteDescriptorSet-descriptorType-00331");
    require_aligned(device, type, info.offset, "VUID-VkWriteDescriptorSet-descriptorType-00328");
    require(range.size() <= device->profile().limits.max_storage_buffer_range ||
                device->enabled.has(Feature::shader_64bit_indexing),
            "VUID-VkWriteDescriptorSet-descriptorType-00333", "a descriptor's range exceeds maxStorageBufferRange");
  }
  return {buffer, range};
}

void update_sets(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet* writes, uint32_t copy_count,
                 const VkCopyDescriptorSet* copies) {
  for (const VkWriteDescriptorSet& write : std::span(writes, write_count)) {
    for (size_t i = 0; i < write.descriptorCount; ++i) {
      Descriptor& descriptor = descriptor_at(write.dstSet, write.dstBinding, write.dstArrayElement + i);
      require(write.descriptorType == write.dstSet->bindings.at(write.dstBinding).type,
              "VUID-VkWriteDescriptorSet-descriptorType-00319", "a descriptor's type is not that of its binding");
      descriptor = describe_buffer(device, write.descriptorType, write.pBufferInfo[i]);
    }
  }
  for (const VkCopyDescriptorSet& copy : std::span(copies, copy_count)) {
    for (size_t i = 0; i < copy.descriptorCount; ++i) {
      descriptor_at(copy.dstSet, copy.dstBinding, copy.dstArrayElement + i) =
          descriptor_at(copy.srcSet, copy.srcBinding, copy.srcArrayElement + i);
    }
  }
}

}  // namespace

void require_aligned(VkDevice device, VkDescriptorType type, VkDeviceSize offset, const char* rule) {
  const uint32_t alignment =
      is_uniform(type) ? uniform_buffer_alignment : device->profile().limits.min_storage_buffer_offset_alignment;
  if (offset % alignment == 0) return;
  throw Diagnosis(rule, fmt::format("a descriptor's offset of {} is not a multiple of {}", offset, alignment));
}

Commands descriptor_commands() {
  return {COOPCHECK_COMMAND(vkCreateDescriptorSetLayout, create_set_layout),
          COOPCHECK_COMMAND(vkDestroyDescriptorSetLayout, destroy<VkDescriptorSetLayout>),
          COOPCHECK_COMMAND(vkGetDescriptorSetLayoutSupport, get_layout_support),
          COOPCHECK_COMMAND(vkCreatePipelineLayout, (create_empty<VkPipelineLayoutCreateInfo, VkPipelineLayout_T>)),
          COOPCHECK_COMMAND(vkDestroyPipelineLayout, destroy<VkPipelineLayout>),
          COOPCHECK_COMMAND(vkCreateDescriptorPool, (create_empty<VkDescriptorPoolCreateInfo, VkDescriptorPool_T>)),
          COOPCHECK_COMMAND(vkDestroyDescriptorPool, destroy<VkDescriptorPool>),
          COOPCHECK_COMMAND(vkResetDescriptorPool, reset_descriptor_pool),
          COOPCHECK_COMMAND(vkAllocateDescriptorSets, allocate_sets),
          COOPCHECK_COMMAND(vkFreeDescriptorSets, free_sets),
          COOPCHECK_COMMAND(vkUpdateDescriptorSets, update_sets)};
}

}  // namespace coopcheck::driver
