// Submissions, fences and semaphores. The driver has no thread: a submission runs inside the call that makes it ready,
// which is vkQueueSubmit unless it waits for a timeline value that the host has yet to signal.

#include <chrono>

#include "reference/driver/icd/objects.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct VkFence_T {
  bool signalled = false;
};

struct VkSemaphore_T {
  bool timeline = false;
  uint64_t value = 0;
};
// NOLINTEND(readability-identifier-naming)

namespace coopcheck::driver {
namespace {

// With one queue, a binary semaphore's signal always runs before its wait.
bool is_reached(const SemaphoreValue& wait) { return !wait.semaphore->timeline || wait.semaphore->value >= wait.value; }

// Returns whether the device survived.
bool run_submission(const Submission& submission) {
  try {
    for (VkCommandBuffer commands : submission.command_buffers) run_commands(commands);
    return true;
  } catch (const DeviceLost&) {
    return false;
  }
}

// Whichever thread is running a submission goes on to the later ones.
void run_ready(VkDevice device, std::unique_lock<std::mutex>& lock) {
  while (!device->running && !device->lost && !device->pending.empty() &&
         std::ranges::all_of(device->pending.front().waits, is_reached)) {
    const Submission& submission = device->pending.front();
    device->running = true;
    lock.unlock();
    const bool survived = run_submission(submission);
    lock.lock();
    device->running = false;
    device->lost = !survived;
    for (const auto& [semaphore, value] : submission.signals) semaphore->value = value;
    if (submission.fence != VK_NULL_HANDLE) submission.fence->signalled = true;
    device->pending.pop_front();
    device->progress.notify_all();
  }
}

// Like a real queue, this one reports a loss only to the calls that follow it.
VkResult enqueue(VkDevice device, std::vector<Submission> submissions, VkFence fence) {
  submissions.push_back({.fence = fence});
  std::unique_lock lock(device->mutex);
  if (device->lost) return VK_ERROR_DEVICE_LOST;
  std::ranges::move(submissions, std::back_inserter(device->pending));
  run_ready(device, lock);
  return VK_SUCCESS;
}

std::vector<SemaphoreValue> paired(std::span<const VkSemaphore> semaphores, std::span<const uint64_t> values) {
  std::vector<SemaphoreValue> pairs;
  pairs.reserve(semaphores.size());
  for (size_t i = 0; i < semaphores.size(); ++i) pairs.push_back({semaphores[i], i < values.size() ? values[i] : 0});
  return pairs;
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  std::vector<Submission> submissions;
  for (const VkSubmitInfo& info : std::span(infos, count)) {
    const auto* const chained =
        find_in_chain<VkTimelineSemaphoreSubmitInfo>(info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    const auto values = chained != nullptr ? *chained : VkTimelineSemaphoreSubmitInfo{};
    submissions.push_back({paired({info.pWaitSemaphores, info.waitSemaphoreCount},
                                  {values.pWaitSemaphoreValues, values.waitSemaphoreValueCount}),
                           {info.pCommandBuffers, info.pCommandBuffers + info.commandBufferCount},
                           paired({info.pSignalSemaphores, info.signalSemaphoreCount},
                                  {values.pSignalSemaphoreValues, values.signalSemaphoreValueCount})});
  }
  return enqueue(queue->device, std::move(submissions), fence);
}

VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2* infos, VkFence fence) {
  std::vector<Submission> submissions;
  for (const VkSubmitInfo2& info : std::span(infos, count)) {
    Submission& submission = submissions.emplace_back();
    for (const auto& wait : std::span(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount)) {
      submission.waits.push_back({wait.semaphore, wait.value});
    }
    for (const auto& commands : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
      submission.command_buffers.push_back(commands.commandBuffer);
    }
    for (const auto& signal : std::span(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount)) {
      submission.signals.push_back({signal.semaphore, signal.value});
    }
  }
  return enqueue(queue->device, std::move(submissions), fence);
}

VkResult wait_until(VkDevice device, uint64_t nanoseconds, const std::function<bool()>& done) {
  // Longer than any process lives, but short enough to add to the clock.
  constexpr uint64_t longest = uint64_t{1} << 60U;
  std::unique_lock lock(device->mutex);
  const bool in_time = device->progress.wait_for(lock, std::chrono::nanoseconds(std::min(nanoseconds, longest)),
                                                 [&] { return device->lost || done(); });
  if (device->lost) return VK_ERROR_DEVICE_LOST;
  return in_time ? VK_SUCCESS : VK_TIMEOUT;
}

VkResult wait_for_device(VkDevice device) {
  return wait_until(device, UINT64_MAX, [&] { return device->pending.empty(); });
}

VkResult wait_for_queue(VkQueue queue) { return wait_for_device(queue->device); }

VkResult create_fence(VkDevice /*device*/, const VkFenceCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                      VkFence* created) {
  *created = new VkFence_T{(info->flags & VK_FENCE_CREATE_SIGNALED_BIT) != 0};
  return VK_SUCCESS;
}

VkResult reset_fences(VkDevice device, uint32_t count, const VkFence* fences) {
  const std::scoped_lock lock(device->mutex);
  for (VkFence fence : std::span(fences, count)) fence->signalled = false;
  return VK_SUCCESS;
}

VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all, uint64_t timeout) {
  return wait_until(device, timeout, [&] {
    return std::ranges::count_if(std::span(fences, count), &VkFence_T::signalled) >= (all != VK_FALSE ? count : 1);
  });
}

VkResult get_fence_status(VkDevice device, VkFence fence) {
  const VkResult result = wait_for_fences(device, 1, &fence, VK_TRUE, 0);
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

VkResult create_semaphore(VkDevice /*device*/, const VkSemaphoreCreateInfo* info,
                          const VkAllocationCallbacks* /*allocator*/, VkSemaphore* created) {
  const auto* type =
      find_in_chain<VkSemaphoreTypeCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  const bool timeline = type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
  *created = new VkSemaphore_T{timeline, timeline ? type->initialValue : 0};
  return VK_SUCCESS;
}

VkResult get_semaphore_value(VkDevice device, VkSemaphore semaphore, uint64_t* value) {
  const std::scoped_lock lock(device->mutex);
  *value = semaphore->value;
  return device->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

VkResult signal_semaphore(VkDevice device, const VkSemaphoreSignalInfo* info) {
  std::unique_lock lock(device->mutex);
  info->semaphore->value = info->value;
  device->progress.notify_all();
  run_ready(device, lock);
  return VK_SUCCESS;
}

VkResult wait_for_semaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
  const auto waits = paired({info->pSemaphores, info->semaphoreCount}, {info->pValues, info->semaphoreCount});
  const uint32_t needed = (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT) != 0 ? 1 : info->semaphoreCount;
  return wait_until(device, timeout, [&] { return std::ranges::count_if(waits, is_reached) >= needed; });
}

}  // namespace

Commands queue_commands() {
  return {COOPCHECK_COMMAND(vkQueueSubmit, submit),
          COOPCHECK_COMMAND(vkQueueSubmit2, submit2),
          COOPCHECK_COMMAND(vkQueueWaitIdle, wait_for_queue),
          COOPCHECK_COMMAND(vkDeviceWaitIdle, wait_for_device),
          COOPCHECK_COMMAND(vkCreateFence, create_fence),
          COOPCHECK_COMMAND(vkDestroyFence, destroy<VkFence>),
          COOPCHECK_COMMAND(vkResetFences, reset_fences),
          COOPCHECK_COMMAND(vkGetFenceStatus, get_fence_status),
          COOPCHECK_COMMAND(vkWaitForFences, wait_for_fences),
          COOPCHECK_COMMAND(vkCreateSemaphore, create_semaphore),
          COOPCHECK_COMMAND(vkDestroySemaphore, destroy<VkSemaphore>),
          COOPCHECK_COMMAND(vkGetSemaphoreCounterValue, get_semaphore_value),
          COOPCHECK_COMMAND(vkSignalSemaphore, signal_semaphore),
          COOPCHECK_COMMAND(vkWaitSemaphores, wait_for_semaphores)};
}

}  // namespace coopcheck::driver
