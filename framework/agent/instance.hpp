#pragma once

#include <string>
#include <vector>

#include "framework/agent/api.hpp"

namespace coopcheck {

// What the loader, layers and driver said through VK_EXT_debug_utils.
struct DebugMessages {
  std::vector<std::string> misuse;  // From the validation layer or the reference driver: coopcheck broke a rule.
  std::vector<std::string> errors;  // Any other error, such as the loader's when it cannot load a driver.
};

// The messages that the calling thread's Vulkan calls have caused since it last asked.
DebugMessages take_debug_messages();

class Instance {
 public:
  // Throws UsageError without a loader or, if `validate`, the layer. Without a driver, it has no devices.
  explicit Instance(bool validate);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  [[nodiscard]] VkInstance handle() const { return instance_; }
  [[nodiscard]] std::vector<VkPhysicalDevice> physical_devices() const;

 private:
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

}  // namespace coopcheck
