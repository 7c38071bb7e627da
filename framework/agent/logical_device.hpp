#pragma once

#include <mutex>
#include <optional>

#include "framework/agent/instance.hpp"

namespace coopcheck {

struct Timestamps {
  uint32_t valid_bits = 0;
  float nanoseconds_a_tick = 0;
};

// A VkDevice with one compute queue. Threads may share it.
class LogicalDevice {
 public:
  LogicalDevice(const DeviceHandle& device, FeatureSet features, bool describes_code = false,
                uint32_t compute_queue = 0);
  LogicalDevice(const LogicalDevice&) = delete;
  LogicalDevice& operator=(const LogicalDevice&) = delete;
  ~LogicalDevice();

  [[nodiscard]] VkDevice handle() const { return device_; }
  [[nodiscard]] const VolkDeviceTable& vk() const { return table_; }
  [[nodiscard]] FeatureSet features() const { return features_; }
  [[nodiscard]] uint32_t queue_family() const { return queue_family_; }
  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
  [[nodiscard]] Timestamps timestamps() const;
  // The first memory type among `allowed` that has all the `wanted` properties.
  [[nodiscard]] std::optional<uint32_t> memory_type(uint32_t allowed, VkMemoryPropertyFlags wanted) const;
  void submit(VkCommandBuffer commands, VkFence fence) const;

 private:
  VkPhysicalDevice physical_;
  FeatureSet features_;
  uint32_t queue_family_;
  VkPhysicalDeviceProperties properties_{};
  VkPhysicalDeviceMemoryProperties memory_{};
  VkDevice device_ = VK_NULL_HANDLE;
  VolkDeviceTable table_{};
  VkQueue queue_ = VK_NULL_HANDLE;
  mutable std::mutex queue_mutex_;
};

// Owns an object of a device. `destroy` names the function in the device's table.
template <class Handle, auto destroy>
class Owned {
 public:
  explicit Owned(const LogicalDevice& device) : device_(&device) {}
  Owned(Owned&& other) noexcept : device_(other.device_) { std::swap(handle_, other.handle_); }
  Owned& operator=(Owned&&) = delete;
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) (device_->vk().*destroy)(device_->handle(), handle_, nullptr);
  }

  [[nodiscard]] Handle get() const { return handle_; }
  [[nodiscard]] const Handle* address() const { return &handle_; }
  // For the call that creates it.
  Handle* out() { return &handle_; }

 private:
  const LogicalDevice* device_;
  Handle handle_ = VK_NULL_HANDLE;
};

}  // namespace coopcheck
