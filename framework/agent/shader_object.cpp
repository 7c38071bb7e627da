#include "framework/agent/shader_object.hpp"

namespace coopcheck {
namespace {

template <class Function>
Function load(VkDevice device, const std::string& name) {
  const PFN_vkVoidFunction function = vkGetDeviceProcAddr(device, name.c_str());
  if (function == nullptr) throw RequestFailed(Problem::refused, "the device has shader objects, but no " + name);
  return reinterpret_cast<Function>(function);
}

}  // namespace

ShaderObject::ShaderObject(const LogicalDevice& device)
    : device_(device.handle()),
      create_(load<PFN_vkCreateShadersEXT>(device_, "vkCreateShadersEXT")),
      destroy_(load<PFN_vkDestroyShaderEXT>(device_, "vkDestroyShaderEXT")),
      get_binary_(load<PFN_vkGetShaderBinaryDataEXT>(device_, "vkGetShaderBinaryDataEXT")),
      bind_(load<PFN_vkCmdBindShadersEXT>(device_, "vkCmdBindShadersEXT")) {}

ShaderObject::~ShaderObject() {
  if (shader_ != VK_NULL_HANDLE) destroy_(device_, shader_, nullptr);
}

VkResult ShaderObject::create(const VkShaderCreateInfoEXT& info) {
  return create_(device_, 1, &info, nullptr, &shader_);
}

ShaderBinary ShaderObject::binary() const {
  ShaderBinary binary;
  require_success(get_binary_(device_, shader_, &binary.size, nullptr), "vkGetShaderBinaryDataEXT");
  binary.blocks.resize((binary.size / sizeof(ShaderBinary::Block)) + 1);
  require_success(get_binary_(device_, shader_, &binary.size, binary.blocks.data()), "vkGetShaderBinaryDataEXT");
  return binary;
}

void ShaderObject::bind(VkCommandBuffer commands) const {
  const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  bind_(commands, 1, &stage, &shader_);
}

}  // namespace coopcheck
