// Which buffer each binding stands for.
#include "layer/device.hpp"

// NOLINTBEGIN(readability-identifier-naming): a hook has the name of its Vulkan command.
namespace coopcheck::layer {
namespace {

bool is_dynamic(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

bool is_buffer(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || is_dynamic(type);
}

// An update runs on into the next bindings.
std::pair<uint32_t, uint32_t> place_of(const DescriptorSet& set, uint32_t binding, uint32_t element) {
  for (auto each = set.layout->lower_bound(binding); each != set.layout->end(); ++each) {
    if (element < each->second.descriptorCount) return {each->first, element};
    element -= each->second.descriptorCount;
  }
  return {UINT32_MAX, 0};
}

void write(Device& device, DescriptorSet& set, const VkDescriptorUpdateTemplateEntry& entry, const void* data) {
  if (!is_buffer(entry.descriptorType)) return;
  ++set.updates;
  for (uint32_t i = 0; i < entry.descriptorCount; ++i) {
    const auto& info = *reinterpret_cast<const VkDescriptorBufferInfo*>(static_cast<const char*>(data) + entry.offset +
                                                                        i * entry.stride);
    const auto buffer = device.buffers.find(info.buffer);
    set.descriptors[place_of(set, entry.dstBinding, entry.dstArrayElement + i)] = {
        buffer != device.buffers.end() ? buffer->second : nullptr, info.offset, info.range};
  }
}

void write(Device& device, DescriptorSet& set, const VkWriteDescriptorSet& each) {
  write(device, set,
        {each.dstBinding, each.dstArrayElement, each.descriptorCount, each.descriptorType, 0, sizeof *each.pBufferInfo},
        each.pBufferInfo);
}

std::shared_ptr<DescriptorSet> new_set(std::shared_ptr<const SetLayout> layout) {
  return std::make_shared<DescriptorSet>(DescriptorSet{layout ? std::move(layout) : std::make_shared<SetLayout>()});
}

DescriptorSet& set_of(Device& device, VkDescriptorSet handle) {
  std::shared_ptr<DescriptorSet>& set = device.sets[handle];
  return *(set ? set : set = new_set(nullptr));
}

DescriptorSet& pushed_set(Device& device, VkCommandBuffer commands, VkPipelineLayout layout, uint32_t number) {
  const auto& layouts = device.pipeline_layouts[layout];
  const std::shared_ptr<const SetLayout> own = number < layouts.size() ? layouts[number] : nullptr;
  BoundSet& bound = device.commands[commands].sets[number];
  if (!bound.is_pushed) bound = {new_set(own), {}, true};
  if (own) bound.set->layout = own;
  return *bound.set;
}

void bind(VkCommandBuffer commands, uint32_t first, std::span<const VkDescriptorSet> sets,
          std::span<const uint32_t> offsets) {
  const Locked device(commands);
  size_t next_offset = 0;
  for (const VkDescriptorSet handle : sets) {
    const SetLayout& layout = *set_of(*device, handle).layout;
    BoundSet& bound = device->commands[commands].sets[first++] = {device->sets[handle]};
    for (const auto& [number, binding] : layout) {
      if (!is_dynamic(binding.descriptorType) || next_offset >= offsets.size()) continue;
      bound.dynamic_offsets[number] = offsets[next_offset];
      next_offset += binding.descriptorCount;
    }
  }
}

void push(VkCommandBuffer commands, VkPipelineLayout layout, uint32_t number,
          std::span<const VkWriteDescriptorSet> writes) {
  const Locked device(commands);
  for (const auto& each : writes) write(*device, pushed_set(*device, commands, layout, number), each);
}

void push(VkCommandBuffer commands, VkPipelineLayout layout, uint32_t number, VkDescriptorUpdateTemplate form,
          const void* data) {
  const Locked device(commands);
  if (device->templates[form].bind_point != VK_PIPELINE_BIND_POINT_COMPUTE) return;
  for (const auto& entry : device->templates[form].entries)
    write(*device, pushed_set(*device, commands, layout, number), entry, data);
}

VkResult CreateDescriptorSetLayout(VkDevice handle, const VkDescriptorSetLayoutCreateInfo* info,
                                   const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* made) {
  const VkResult result = device_of(handle).next.CreateDescriptorSetLayout(handle, info, allocator, made);
  if (result != VK_SUCCESS) return result;
  const auto layout = std::make_shared<SetLayout>();
  for (const auto& binding : std::span(info->pBindings, info->bindingCount)) (*layout)[binding.binding] = binding;
  Locked(handle)->set_layouts[*made] = layout;
  return result;
}

VkResult CreatePipelineLayout(VkDevice handle, const VkPipelineLayoutCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkPipelineLayout* made) {
  const Locked device(handle);
  const VkResult result = device->next.CreatePipelineLayout(handle, info, allocator, made);
  if (result != VK_SUCCESS) return result;
  auto& layouts = device->pipeline_layouts[*made] = {};
  for (const auto each : std::span(info->pSetLayouts, info->setLayoutCount))
    layouts.push_back(device->set_layouts[each]);
  return result;
}

VkResult AllocateDescriptorSets(VkDevice handle, const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* made) {
  const Locked device(handle);
  const VkResult result = device->next.AllocateDescriptorSets(handle, info, made);
  for (uint32_t i = 0; result == VK_SUCCESS && i < info->descriptorSetCount; ++i)
    device->sets[made[i]] = new_set(device->set_layouts[info->pSetLayouts[i]]);
  return result;
}

void UpdateDescriptorSets(VkDevice handle, uint32_t write_count, const VkWriteDescriptorSet* writes,
                          uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  const Locked device(handle);
  for (const auto& each : std::span(writes, write_count)) write(*device, set_of(*device, each.dstSet), each);
  for (const auto& each : std::span(copies, copy_count)) {
    DescriptorSet& from = set_of(*device, each.srcSet);
    DescriptorSet& to = set_of(*device, each.dstSet);
    ++to.updates;
    for (uint32_t i = 0; i < each.descriptorCount; ++i) {
      to.descriptors[place_of(to, each.dstBinding, each.dstArrayElement + i)] =
          from.descriptors[place_of(from, each.srcBinding, each.srcArrayElement + i)];
    }
  }
  device->next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

VkResult CreateDescriptorUpdateTemplate(VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo* info,
                                        const VkAllocationCallbacks* allocator, VkDescriptorUpdateTemplate* made) {
  const Locked device(handle);
  const VkResult result = device->next.CreateDescriptorUpdateTemplate(handle, info, allocator, made);
  const std::span entries(info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount);
  if (result == VK_SUCCESS) device->templates[*made] = {{entries.begin(), entries.end()}, info->pipelineBindPoint};
  return result;
}

void UpdateDescriptorSetWithTemplate(VkDevice handle, VkDescriptorSet set, VkDescriptorUpdateTemplate form,
                                     const void* data) {
  const Locked device(handle);
  for (const auto& entry : device->templates[form].entries) write(*device, set_of(*device, set), entry, data);
  device->next.UpdateDescriptorSetWithTemplate(handle, set, form, data);
}

void CmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first,
                           uint32_t count, const VkDescriptorSet* sets, uint32_t offset_count,
                           const uint32_t* offsets) {
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE) bind(commands, first, {sets, count}, {offsets, offset_count});
  device_of(commands).next.CmdBindDescriptorSets(commands, point, layout, first, count, sets, offset_count, offsets);
}

void CmdBindDescriptorSets2(VkCommandBuffer commands, const VkBindDescriptorSetsInfo* info) {
  if ((info->stageFlags & VK_SHADER_STAGE_COMPUTE_BIT) != 0) {
    bind(commands, info->firstSet, {info->pDescriptorSets, info->descriptorSetCount},
         {info->pDynamicOffsets, info->dynamicOffsetCount});
  }
  device_of(commands).next.CmdBindDescriptorSets2(commands, info);
}

void CmdPushDescriptorSet(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t number,
                          uint32_t count, const VkWriteDescriptorSet* writes) {
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE) push(commands, layout, number, {writes, count});
  device_of(commands).next.CmdPushDescriptorSet(commands, point, layout, number, count, writes);
}

void CmdPushDescriptorSet2(VkCommandBuffer commands, const VkPushDescriptorSetInfo* info) {
  if ((info->stageFlags & VK_SHADER_STAGE_COMPUTE_BIT) != 0)
    push(commands, info->layout, info->set, {info->pDescriptorWrites, info->descriptorWriteCount});
  device_of(commands).next.CmdPushDescriptorSet2(commands, info);
}

void CmdPushDescriptorSetWithTemplate(VkCommandBuffer commands, VkDescriptorUpdateTemplate form,
                                      VkPipelineLayout layout, uint32_t number, const void* data) {
  push(commands, layout, number, form, data);
  device_of(commands).next.CmdPushDescriptorSetWithTemplate(commands, form, layout, number, data);
}

void CmdPushDescriptorSetWithTemplate2(VkCommandBuffer commands, const VkPushDescriptorSetWithTemplateInfo* info) {
  push(commands, info->layout, info->set, info->descriptorUpdateTemplate, info->pData);
  device_of(commands).next.CmdPushDescriptorSetWithTemplate2(commands, info);
}

}  // namespace

std::vector<Hook> descriptor_hooks() { return {COOPCHECK_DESCRIPTOR_HOOKS(COOPCHECK_HOOK)}; }

}  // namespace coopcheck::layer
// NOLINTEND(readability-identifier-naming)
