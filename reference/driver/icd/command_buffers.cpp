// Command pools and buffers. A command buffer is a list of actions, which run one after another.

#include <atomic>

#include "reference/driver/icd/objects.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct VkCommandPool_T {
  std::list<VkCommandBuffer_T> buffers;
};

struct VkEvent_T {
  std::atomic<bool> set = false;
};
// NOLINTEND(readability-identifier-naming)

namespace coopcheck::driver {
namespace {

VkResult allocate_buffers(VkDevice device, const VkCommandBufferAllocateInfo* info, VkCommandBuffer* buffers) {
  for (VkCommandBuffer& buffer : std::span(buffers, info->commandBufferCount)) {
    buffer = &info->commandPool->buffers.emplace_back();
    buffer->instance = device->instance;
    buffer->device = device;
  }
  return VK_SUCCESS;
}

void free_buffers(VkDevice /*device*/, VkCommandPool pool, uint32_t count, const VkCommandBuffer* buffers) {
  remove_from(pool->buffers, std::span(buffers, count));
}

VkResult reset_pool(VkDevice /*device*/, VkCommandPool pool, VkCommandPoolResetFlags /*flags*/) {
  for (VkCommandBuffer_T& buffer : pool->buffers) buffer.actions.clear();
  return VK_SUCCESS;
}

template <class Argument>
VkResult clear(VkCommandBuffer commands, Argument /*how*/) {
  commands->actions.clear();
  return VK_SUCCESS;
}

void execute_commands(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer* secondaries) {
  for (VkCommandBuffer secondary : std::span(secondaries, count)) {
    commands->actions.emplace_back([secondary](ComputeState& /*state*/) { run_commands(secondary); });
  }
}

VkResult get_event_status(VkDevice /*device*/, VkEvent event) { return event->set ? VK_EVENT_SET : VK_EVENT_RESET; }

template <bool value>
VkResult change_event(VkDevice /*device*/, VkEvent event) {
  event->set = value;
  return VK_SUCCESS;
}

template <bool value, class Stages>
void record_event(VkCommandBuffer commands, VkEvent event, Stages /*stages*/) {
  commands->actions.emplace_back([event](ComputeState& /*state*/) { event->set = value; });
}

}  // namespace

void run_commands(VkCommandBuffer commands) {
  ComputeState state{commands->device};
  for (const Action& action : commands->actions) {
    try {
      action(state);
    } catch (const DeviceLost&) {
      throw;
    } catch (const std::exception&) {
      result_of_exception(commands->instance);
    }
  }
}

Commands command_buffer_commands() {
  return {COOPCHECK_COMMAND(vkCreateCommandPool, (create_empty<VkCommandPoolCreateInfo, VkCommandPool_T>)),
          COOPCHECK_COMMAND(vkDestroyCommandPool, destroy<VkCommandPool>),
          COOPCHECK_COMMAND(vkResetCommandPool, reset_pool), COOPCHECK_NOTHING_TO_DO(vkTrimCommandPool),
          COOPCHECK_COMMAND(vkAllocateCommandBuffers, allocate_buffers),
          COOPCHECK_COMMAND(vkFreeCommandBuffers, free_buffers),
          COOPCHECK_COMMAND(vkBeginCommandBuffer, clear<const VkCommandBufferBeginInfo*>),
          COOPCHECK_COMMAND(vkResetCommandBuffer, clear<VkCommandBufferResetFlags>),
          COOPCHECK_NOTHING_TO_DO(vkEndCommandBuffer), COOPCHECK_COMMAND(vkCmdExecuteCommands, execute_commands),
          COOPCHECK_NOTHING_TO_DO(vkCmdPipelineBarrier), COOPCHECK_NOTHING_TO_DO(vkCmdPipelineBarrier2),
          COOPCHECK_COMMAND(vkCreateEvent, (create_empty<VkEventCreateInfo, VkEvent_T>)),
          COOPCHECK_COMMAND(vkDestroyEvent, destroy<VkEvent>), COOPCHECK_COMMAND(vkGetEventStatus, get_event_status),
          COOPCHECK_COMMAND(vkSetEvent, change_event<true>), COOPCHECK_COMMAND(vkResetEvent, change_event<false>),
          COOPCHECK_COMMAND(vkCmdSetEvent, (record_event<true, VkPipelineStageFlags>)),
          COOPCHECK_COMMAND(vkCmdSetEvent2, (record_event<true, const VkDependencyInfo*>)),
          COOPCHECK_COMMAND(vkCmdResetEvent, (record_event<false, VkPipelineStageFlags>)),
          COOPCHECK_COMMAND(vkCmdResetEvent2, (record_event<false, VkPipelineStageFlags2>)),
          // An event that a command waits for was set by an earlier command, or by the host before submission.
          COOPCHECK_NOTHING_TO_DO(vkCmdWaitEvents), COOPCHECK_NOTHING_TO_DO(vkCmdWaitEvents2)};
}

}  // namespace coopcheck::driver
