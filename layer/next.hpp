#pragma once

#include "framework/agent/api.hpp"

// The commands of a device that the layer takes part in, and those that it only calls.
// clang-format off
#define COOPCHECK_OBJECT_HOOKS(X) \
  X(CreateBuffer) X(DestroyBuffer) X(AllocateMemory) X(FreeMemory) X(BindBufferMemory) X(BindBufferMemory2) \
  X(GetBufferDeviceAddress)
#define COOPCHECK_PIPELINE_HOOKS(X) \
  X(CreateShaderModule) X(DestroyShaderModule) X(CreateComputePipelines) X(DestroyPipeline) X(CreateShadersEXT) \
  X(SetDebugUtilsObjectNameEXT)
#define COOPCHECK_DESCRIPTOR_HOOKS(X) \
  X(CreateDescriptorSetLayout) X(CreatePipelineLayout) X(AllocateDescriptorSets) X(UpdateDescriptorSets) \
  X(CreateDescriptorUpdateTemplate) X(UpdateDescriptorSetWithTemplate) X(CmdBindDescriptorSets) \
  X(CmdBindDescriptorSets2) X(CmdPushDescriptorSet) X(CmdPushDescriptorSet2) X(CmdPushDescriptorSetWithTemplate) \
  X(CmdPushDescriptorSetWithTemplate2)
#define COOPCHECK_COMMAND_HOOKS(X) \
  X(AllocateCommandBuffers) X(FreeCommandBuffers) X(BeginCommandBuffer) X(ResetCommandPool) X(DestroyCommandPool) \
  X(CmdBindPipeline) X(CmdBindShadersEXT) X(CmdPushConstants) X(CmdPushConstants2) X(CmdExecuteCommands) \
  X(CmdBeginConditionalRenderingEXT) X(CmdDispatch) X(CmdDispatchBase) X(CmdDispatchIndirect)
#define COOPCHECK_QUEUE_HOOKS(X) \
  X(QueueSubmit) X(QueueSubmit2) X(QueueWaitIdle) X(DeviceWaitIdle) X(WaitForFences) X(GetFenceStatus) \
  X(WaitSemaphores) X(GetSemaphoreCounterValue)
#define COOPCHECK_NEXT_COMMANDS(X) \
  COOPCHECK_OBJECT_HOOKS(X) COOPCHECK_PIPELINE_HOOKS(X) COOPCHECK_DESCRIPTOR_HOOKS(X) COOPCHECK_COMMAND_HOOKS(X) \
  COOPCHECK_QUEUE_HOOKS(X) X(GetDeviceProcAddr) X(DestroyDevice) X(GetBufferMemoryRequirements) X(MapMemory) \
  X(CmdCopyBuffer) X(CmdFillBuffer) X(CmdPipelineBarrier)
// clang-format on

namespace coopcheck::layer {

// Those of the next layer, or of the driver.
struct Next {
#define COOPCHECK_MEMBER(name) PFN_vk##name name = nullptr;
  COOPCHECK_NEXT_COMMANDS(COOPCHECK_MEMBER)
#undef COOPCHECK_MEMBER
};

struct Hook {
  std::string_view name;
  PFN_vkVoidFunction function;
};
#define COOPCHECK_HOOK(name) Hook{"vk" #name, reinterpret_cast<PFN_vkVoidFunction>(PFN_vk##name{name})},

std::vector<Hook> object_hooks();
std::vector<Hook> pipeline_hooks();
std::vector<Hook> descriptor_hooks();
std::vector<Hook> command_hooks();
std::vector<Hook> queue_hooks();

// Null if the chain has no structure of that type.
template <class Structure>
const Structure* in_chain(const void* chain, VkStructureType type) {
  const auto* each = static_cast<const VkBaseInStructure*>(chain);
  while (each != nullptr && each->sType != type) each = each->pNext;
  return reinterpret_cast<const Structure*>(each);
}

}  // namespace coopcheck::layer
