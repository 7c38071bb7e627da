#pragma once

#include <string>
#include <vector>

#include "framework/agent/api.hpp"

namespace coopcheck {

// The remarks that the calling thread's Vulkan calls have drawn since it last asked.
std::vector<protocol::Remark> take_remarks();

struct DeviceHandle {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
};

class Instance {
 public:
  // Throws CannotServe without a loader or, if `validate`, the layer. Without a driver, it has no devices.
  explicit Instance(bool validate);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  [[nodiscard]] const std::vector<DeviceHandle>& devices() const { return devices_; }
  [[nodiscard]] uint32_t layer_version() const { return layer_version_; }

 private:
  void create(bool validate);

  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::vector<DeviceHandle> devices_;
  uint32_t layer_version_ = 0;
};

}  // namespace coopcheck
