#pragma once

#include <array>
#include <vector>

#include "framework/agent/logical_device.hpp"

namespace coopcheck {

// Vulkan wants a shader's binary aligned to 16 bytes.
struct ShaderBinary {
  struct alignas(16) Block {
    std::array<uint8_t, 16> bytes;
  };
  std::vector<Block> blocks;
  size_t size = 0;  // In bytes.
};

// Owns a compute shader of VK_EXT_shader_object. Older versions of volk lack its commands, so it loads them itself.
class ShaderObject {
 public:
  explicit ShaderObject(const LogicalDevice& device);
  ShaderObject(const ShaderObject&) = delete;
  ShaderObject& operator=(const ShaderObject&) = delete;
  ~ShaderObject();

  // Call it once, before the others.
  [[nodiscard]] VkResult create(const VkShaderCreateInfoEXT& info);
  [[nodiscard]] ShaderBinary binary() const;
  void bind(VkCommandBuffer commands) const;

 private:
  VkDevice device_;
  PFN_vkCreateShadersEXT create_;
  PFN_vkDestroyShaderEXT destroy_;
  PFN_vkGetShaderBinaryDataEXT get_binary_;
  PFN_vkCmdBindShadersEXT bind_;
  VkShaderEXT shader_ = VK_NULL_HANDLE;
};

}  // namespace coopcheck
