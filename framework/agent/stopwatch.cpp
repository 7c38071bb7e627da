#include "framework/agent/stopwatch.hpp"

namespace coopcheck {

Stopwatch::Stopwatch(const LogicalDevice& device) : device_(&device) {
  if (device.timestamps().valid_bits == 0) throw RequestFailed(Problem::unable, "the device's queue has no timestamps");
  const VkQueryPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
  require_success(device.vk().vkCreateQueryPool(device.handle(), &info, nullptr, pool_.out()), "vkCreateQueryPool");
}

// The last stage, so that the upload before it is not counted.
void Stopwatch::start(VkCommandBuffer commands) const {
  device_->vk().vkCmdResetQueryPool(commands, pool_.get(), 0, 2);
  device_->vk().vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), 0);
}

void Stopwatch::stop(VkCommandBuffer commands) const {
  device_->vk().vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), 1);
}

double Stopwatch::seconds() const {
  std::array<uint64_t, 2> ticks{};
  require_success(
      device_->vk().vkGetQueryPoolResults(device_->handle(), pool_.get(), 0, ticks.size(), sizeof ticks, ticks.data(),
                                          sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
      "vkGetQueryPoolResults");
  const auto [valid_bits, nanoseconds_a_tick] = device_->timestamps();
  const uint64_t elapsed = (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - std::min(valid_bits, 64U)));
  return 1e-9 * nanoseconds_a_tick * static_cast<double>(elapsed);
}

}  // namespace coopcheck
