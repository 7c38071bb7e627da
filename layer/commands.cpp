// Command buffers and their dispatches.
#include <cstring>

#include "layer/snapshot.hpp"

// NOLINTBEGIN(readability-identifier-naming): a hook has the name of its Vulkan command.
namespace coopcheck::layer {
namespace {

template <class Add>
void dispatch(VkCommandBuffer commands, std::array<uint32_t, 3> groups, Add add, VkBuffer indirect = VK_NULL_HANDLE,
              VkDeviceSize offset = 0) {
  const Locked device(commands);
  const std::shared_ptr<Snapshot> snapshot = begin_snapshot(*device, commands, groups, indirect, offset);
  add(device->next);
  if (snapshot) end_snapshot(*device, commands, *snapshot);
}

void forget_pool(Device& device, VkCommandPool pool) {
  for (auto& [handle, commands] : device.commands) {
    if (commands.pool == pool) forget_commands(device, commands);
  }
}

void note_constants(VkCommandBuffer commands, VkShaderStageFlags stages, uint32_t offset, uint32_t size,
                    const void* from) {
  if ((stages & VK_SHADER_STAGE_COMPUTE_BIT) == 0 || offset >= most_push_constant_bytes) return;
  std::memcpy(&Locked(commands)->commands[commands].pushed[offset], from,
              std::min(size, most_push_constant_bytes - offset));
}

VkResult AllocateCommandBuffers(VkDevice handle, const VkCommandBufferAllocateInfo* info, VkCommandBuffer* made) {
  const Locked device(handle);
  const VkResult result = device->next.AllocateCommandBuffers(handle, info, made);
  for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; ++i)
    device->commands[made[i]] = {info->commandPool};
  return result;
}

void FreeCommandBuffers(VkDevice handle, VkCommandPool pool, uint32_t count, const VkCommandBuffer* freed) {
  const Locked device(handle);
  device->next.FreeCommandBuffers(handle, pool, count, freed);
  for (VkCommandBuffer each : std::span(freed, count)) {
    forget_commands(*device, device->commands[each]);
    device->commands.erase(each);
  }
}

VkResult BeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
  const Locked device(commands);
  const VkResult result = device->next.BeginCommandBuffer(commands, info);
  forget_commands(*device, device->commands[commands]);
  return result;
}

VkResult ResetCommandPool(VkDevice handle, VkCommandPool pool, VkCommandPoolResetFlags flags) {
  const Locked device(handle);
  const VkResult result = device->next.ResetCommandPool(handle, pool, flags);
  forget_pool(*device, pool);
  return result;
}

void DestroyCommandPool(VkDevice handle, VkCommandPool pool, const VkAllocationCallbacks* allocator) {
  const Locked device(handle);
  device->next.DestroyCommandPool(handle, pool, allocator);
  forget_pool(*device, pool);
  std::erase_if(device->commands, [&](const auto& each) { return each.second.pool == pool; });
}

void CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  const Locked device(commands);
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
    device->commands[commands].pipeline = device->pipelines[std::bit_cast<uint64_t>(pipeline)];
  device->next.CmdBindPipeline(commands, point, pipeline);
}

void CmdBindShadersEXT(VkCommandBuffer commands, uint32_t count, const VkShaderStageFlagBits* stages,
                       const VkShaderEXT* shaders) {
  const Locked device(commands);
  for (uint32_t i = 0; shaders != nullptr && i < count; ++i) {
    if (stages[i] == VK_SHADER_STAGE_COMPUTE_BIT)
      device->commands[commands].pipeline = device->shader_objects[std::bit_cast<uint64_t>(shaders[i])];
  }
  device->next.CmdBindShadersEXT(commands, count, stages, shaders);
}

void CmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset,
                      uint32_t size, const void* values) {
  note_constants(commands, stages, offset, size, values);
  device_of(commands).next.CmdPushConstants(commands, layout, stages, offset, size, values);
}

void CmdPushConstants2(VkCommandBuffer commands, const VkPushConstantsInfo* info) {
  note_constants(commands, info->stageFlags, info->offset, info->size, info->pValues);
  device_of(commands).next.CmdPushConstants2(commands, info);
}

void CmdExecuteCommands(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer* secondaries) {
  const Locked device(commands);
  Commands& own = device->commands[commands];
  for (VkCommandBuffer handle : std::span(secondaries, count)) {
    const Commands& other = device->commands[handle];
    own.snapshots.insert(own.snapshots.end(), other.snapshots.begin(), other.snapshots.end());
    own.left_out.insert(other.left_out.begin(), other.left_out.end());
    for (const auto& [pipeline, dispatches] : other.dispatches) own.dispatches[pipeline] += dispatches;
  }
  device->next.CmdExecuteCommands(commands, count, secondaries);
}

void CmdBeginConditionalRenderingEXT(VkCommandBuffer commands, const VkConditionalRenderingBeginInfoEXT* info) {
  Locked(commands)->commands[commands].is_conditional = true;
  device_of(commands).next.CmdBeginConditionalRenderingEXT(commands, info);
}

void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  dispatch(commands, {x, y, z}, [&](const Next& next) { next.CmdDispatch(commands, x, y, z); });
}

void CmdDispatchBase(VkCommandBuffer commands, uint32_t base_x, uint32_t base_y, uint32_t base_z, uint32_t x,
                     uint32_t y, uint32_t z) {
  const auto add = [&](const Next& next) { next.CmdDispatchBase(commands, base_x, base_y, base_z, x, y, z); };
  if ((base_x | base_y | base_z) == 0) return dispatch(commands, {x, y, z}, add);
  const Locked device(commands);
  Commands& own = device->commands[commands];
  if (own.pipeline) own.left_out.emplace(own.pipeline, "it has a base workgroup");
  add(device->next);
}

void CmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
  dispatch(commands, {}, [&](const Next& next) { next.CmdDispatchIndirect(commands, buffer, offset); }, buffer, offset);
}

}  // namespace

std::vector<Hook> command_hooks() { return {COOPCHECK_COMMAND_HOOKS(COOPCHECK_HOOK)}; }

}  // namespace coopcheck::layer
// NOLINTEND(readability-identifier-naming)
