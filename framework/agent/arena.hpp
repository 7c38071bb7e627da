#pragma once

#include "framework/agent/logical_device.hpp"

namespace coopcheck {

using OwnedBuffer = Owned<VkBuffer, &VolkDeviceTable::vkDestroyBuffer>;

// An unbound buffer that serves every use that a case has for one.
OwnedBuffer create_buffer(const LogicalDevice& device, VkDeviceSize size);
VkMemoryRequirements requirements_of(const LogicalDevice& device, const OwnedBuffer& buffer);

// Device-local memory that the buffers of one dispatch after another are bound to, and the host's copy of it.
class Arena {
 public:
  // The memory starts with `lead` more bytes, of which the host has no copy.
  Arena(const LogicalDevice& device, size_t size, VkDeviceSize lead = 0);

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] VkDeviceMemory memory() const { return local_.memory.get(); }
  [[nodiscard]] uint8_t* host_bytes() const { return host_bytes_; }
  // Record what makes the first `used` bytes reach shaders, and what brings them back to the host.
  void upload(VkCommandBuffer commands, size_t used) const;
  void download(VkCommandBuffer commands, size_t used) const;

 private:
  struct Block {
    Owned<VkDeviceMemory, &VolkDeviceTable::vkFreeMemory> memory;
    OwnedBuffer whole;
  };
  void allocate(Block& block, uint32_t memory_type) const;

  const LogicalDevice* device_;
  size_t size_;
  VkDeviceSize lead_;
  Block local_;
  std::optional<Block> staging_;  // Absent where the host can read device-local memory quickly.
  uint8_t* host_bytes_ = nullptr;
};

}  // namespace coopcheck
