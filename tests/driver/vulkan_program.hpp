#pragma once

#include <gmock/gmock.h>

#include <span>

#include "framework/agent/instance.hpp"
#include "framework/agent/logical_device.hpp"

namespace coopcheck {

// A test that is an ordinary Vulkan program on the `rdna3` profile. It has one buffer of 256 words, each of which
// starts as its own index, and a shader whose 64 invocations compute out[i] += in[1][i] * factor.
class VulkanProgram : public testing::Test {
 protected:
  static constexpr VkDeviceSize quarter = 256;  // Of the buffer, in bytes.

  VulkanProgram();
  ~VulkanProgram() override;

  // `in` is an array of two storage buffers at binding 0, and `out` a dynamic one at binding 1.
  void write_descriptor(uint32_t binding, uint32_t element, VkDeviceSize offset, VkDeviceSize range = quarter) const;
  VkResult create_pipeline(uint32_t subgroup_size = 64, VkPipelineCache cache = VK_NULL_HANDLE,
                           VkPipelineCreateFlags flags = 0);
  // Records the pipeline, the set and the factor.
  void bind(uint32_t dynamic_offset, uint32_t factor) const;
  void submit() const;
  // The first diagnosis since the last call, or nothing.
  static std::string diagnosis();

  std::unique_ptr<Instance> instance;
  DeviceHandle physical;
  LogicalDevice logical;
  const VolkDeviceTable& vk = logical.vk();
  VkDevice device = logical.handle();
  VkQueue queue = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;  // It is recording.
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  std::span<uint32_t> words;

 private:
  void create_buffer();
  void create_set();

  VkCommandPool command_pool_ = VK_NULL_HANDLE;
  VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
  VkDescriptorPool descriptor_pool_ = VK_NULL_HANDLE;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace coopcheck
