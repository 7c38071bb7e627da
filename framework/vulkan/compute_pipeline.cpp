#include "framework/vulkan/compute_pipeline.hpp"

namespace coopcheck {
namespace {

void require_accepted(VkResult result, const std::string& call) {
  if (result == VK_ERROR_DEVICE_LOST) require_success(result, call);
  if (result != VK_SUCCESS) throw PipelineRefused(call + " returned " + result_name(result) + " for a valid shader");
}

class Specialization {
 public:
  explicit Specialization(const std::map<uint32_t, uint32_t>& constants) {
    for (const auto& [id, value] : constants) {
      entries_.push_back({id, static_cast<uint32_t>(4 * values_.size()), 4});
      values_.push_back(value);
    }
    info_ = {static_cast<uint32_t>(entries_.size()), entries_.data(), 4 * values_.size(), values_.data()};
  }
  [[nodiscard]] const VkSpecializationInfo* info() const { return values_.empty() ? nullptr : &info_; }

 private:
  std::vector<VkSpecializationMapEntry> entries_;
  std::vector<uint32_t> values_;
  VkSpecializationInfo info_{};
};

}  // namespace

ComputePipeline::ComputePipeline(const LogicalDevice& device, const Pipeline& key, std::span<const uint32_t> spirv,
                                 const std::map<uint32_t, bool>& binding_is_uniform)
    : device_(&device) {
  for (const auto& [binding, uniform] : binding_is_uniform) {
    const auto type = uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    bindings_.push_back({binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  create_layouts();

  Owned<VkShaderModule, &VolkDeviceTable::vkDestroyShaderModule> module(device);
  const VkShaderModuleCreateInfo code{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
  require_accepted(device.vk().vkCreateShaderModule(device.handle(), &code, nullptr, module.out()),
                   "vkCreateShaderModule");

  const Specialization specialization(key.specialization);
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required_size{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = key.required_subgroup_size};
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .pNext = key.required_subgroup_size != 0 ? &required_size : nullptr,
                                                   .flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .module = module.get(),
                                                   .pName = "main",
                                                   .pSpecializationInfo = specialization.info()},
                                         .layout = layout_.get()};
  require_accepted(
      device.vk().vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, pipeline_.out()),
      "vkCreateComputePipelines");
}

void ComputePipeline::create_layouts() {
  const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = static_cast<uint32_t>(bindings_.size()),
                                            .pBindings = bindings_.data()};
  require_success(device_->vk().vkCreateDescriptorSetLayout(device_->handle(), &set, nullptr, set_layout_.out()),
                  "vkCreateDescriptorSetLayout");
  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, push_constant_bytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = set_layout_.address(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &push};
  require_success(device_->vk().vkCreatePipelineLayout(device_->handle(), &info, nullptr, layout_.out()),
                  "vkCreatePipelineLayout");
}

void ComputePipeline::bind(VkCommandBuffer commands) const {
  device_->vk().vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
}

}  // namespace coopcheck
