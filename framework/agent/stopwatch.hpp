#pragma once

#include "framework/agent/logical_device.hpp"

namespace coopcheck {

// Times the commands between two timestamps of the device's own clock.
class Stopwatch {
 public:
  // Throws RequestFailed if the queue has no timestamps.
  explicit Stopwatch(const LogicalDevice& device);

  void start(VkCommandBuffer commands) const;
  void stop(VkCommandBuffer commands) const;
  // Once the commands have run.
  [[nodiscard]] double seconds() const;

 private:
  const LogicalDevice* device_;
  Owned<VkQueryPool, &VolkDeviceTable::vkDestroyQueryPool> pool_{*device_};
};

}  // namespace coopcheck
