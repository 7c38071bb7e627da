// Submissions, and the waits after which their copies can be saved. The layer itself never waits.
#include <fmt/ranges.h>

#include "layer/snapshot.hpp"

// NOLINTBEGIN(readability-identifier-naming): a hook has the name of its Vulkan command.
namespace coopcheck::layer {
namespace {

void note_submissions(VkQueue queue, const std::vector<VkCommandBuffer>& handles) {
  const Locked device(queue);
  save_finished(*device, false);
  std::set<std::string> labels;
  for (VkCommandBuffer handle : handles) {
    const Commands& commands = device->commands[handle];
    for (const auto& snapshot : commands.snapshots) note_submission(*device, snapshot);
    for (const auto& [pipeline, reason] : commands.left_out) leave_out(*device, *pipeline, reason);
    for (const auto& [pipeline, count] : commands.dispatches) {
      device->submitted[pipeline->id] += count;
      labels.insert(pipeline->label());
    }
  }
  if (labels.empty()) return;
  const std::string text = fmt::format("The last submission dispatched {}.\n", fmt::join(labels, ", "));
  if (std::exchange(device->last_submission, text) != text) note_work(*device);
}

VkResult after_call(const void* handle, VkResult result, bool is_idle = false) {
  const Locked device(handle);
  if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) save_finished(*device, is_idle && result == VK_SUCCESS);
  if (result == VK_ERROR_DEVICE_LOST && !std::exchange(device->is_lost, true))
    device->journal->add({{"event", "device_lost"}, {"work", device->last_submission}});
  return result;
}

VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  std::vector<VkCommandBuffer> handles;
  for (const VkSubmitInfo& info : std::span(infos, count))
    handles.insert(handles.end(), info.pCommandBuffers, info.pCommandBuffers + info.commandBufferCount);
  note_submissions(queue, handles);
  return after_call(queue, device_of(queue).next.QueueSubmit(queue, count, infos, fence));
}

VkResult QueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2* infos, VkFence fence) {
  std::vector<VkCommandBuffer> handles;
  for (const VkSubmitInfo2& info : std::span(infos, count)) {
    for (const auto& each : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount))
      handles.push_back(each.commandBuffer);
  }
  note_submissions(queue, handles);
  return after_call(queue, device_of(queue).next.QueueSubmit2(queue, count, infos, fence));
}

VkResult QueueWaitIdle(VkQueue queue) { return after_call(queue, device_of(queue).next.QueueWaitIdle(queue)); }

VkResult DeviceWaitIdle(VkDevice device) {
  return after_call(device, device_of(device).next.DeviceWaitIdle(device), true);
}

VkResult WaitForFences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all, uint64_t timeout) {
  return after_call(device, device_of(device).next.WaitForFences(device, count, fences, all, timeout));
}

VkResult GetFenceStatus(VkDevice device, VkFence fence) {
  return after_call(device, device_of(device).next.GetFenceStatus(device, fence));
}

VkResult WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
  return after_call(device, device_of(device).next.WaitSemaphores(device, info, timeout));
}

VkResult GetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t* value) {
  return after_call(device, device_of(device).next.GetSemaphoreCounterValue(device, semaphore, value));
}

}  // namespace

void note_work(Device& device) {
  const std::string compiling = fmt::format("The driver was compiling {}.\n", fmt::join(device.compiling, ", "));
  device.journal->note_work((device.compiling.empty() ? "" : compiling) + device.last_submission);
}

std::vector<Hook> queue_hooks() { return {COOPCHECK_QUEUE_HOOKS(COOPCHECK_HOOK)}; }

}  // namespace coopcheck::layer
// NOLINTEND(readability-identifier-naming)
