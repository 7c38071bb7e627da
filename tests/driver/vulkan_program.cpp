#include "vulkan_program.hpp"

#include <numeric>

#include "framework/os/os.hpp"
#include "framework/shader/glsl.hpp"

namespace coopcheck {
namespace {

constexpr const char* shader = R"(#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer In { uint words[]; } inputs[2];
layout(binding = 1) buffer Out { uint sums[]; };
layout(push_constant) uniform Push { uint factor; };
void main() { sums[gl_LocalInvocationIndex] += inputs[1].words[gl_LocalInvocationIndex] * factor; }
)";

constexpr std::array<VkDescriptorSetLayoutBinding, 2> bindings{
    {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2, VK_SHADER_STAGE_COMPUTE_BIT},
     {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};

std::unique_ptr<Instance> reference_instance() {
  os::set_environment("VK_DRIVER_FILES", COOPCHECK_REFERENCE_MANIFEST);
  os::set_environment("COOPCHECK_PROFILE", "rdna3");
  return std::make_unique<Instance>(false);
}

}  // namespace

VulkanProgram::VulkanProgram()
    : instance(reference_instance()),
      physical(instance->devices().at(0)),
      logical(physical, {Feature::subgroup_size_control, Feature::maintenance4}) {
  vk.vkGetDeviceQueue(device, 0, 0, &queue);
  create_buffer();
  create_set();
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  vk.vkCreateCommandPool(device, &pool, nullptr, &command_pool_);
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, command_pool_,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  vk.vkAllocateCommandBuffers(device, &allocation, &commands);
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  vk.vkBeginCommandBuffer(commands, &begin);
}

VulkanProgram::~VulkanProgram() {
  EXPECT_EQ(diagnosis(), "");
  vk.vkDestroyCommandPool(device, command_pool_, nullptr);
  vk.vkDestroyPipeline(device, pipeline_, nullptr);
  vk.vkDestroyPipelineLayout(device, layout_, nullptr);
  vk.vkDestroyDescriptorPool(device, descriptor_pool_, nullptr);
  vk.vkDestroyDescriptorSetLayout(device, set_layout_, nullptr);
  vk.vkDestroyBuffer(device, buffer, nullptr);
  vk.vkFreeMemory(device, memory, nullptr);
}

void VulkanProgram::create_buffer() {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = 4 * quarter,
                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  vk.vkCreateBuffer(device, &info, nullptr, &buffer);
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, info.size,
                                        logical.memory_type(~0U, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT).value_or(0)};
  vk.vkAllocateMemory(device, &allocation, nullptr, &memory);
  vk.vkBindBufferMemory(device, buffer, memory, 0);
  void* mapped = nullptr;
  require_success(vk.vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
  words = {static_cast<uint32_t*>(mapped), info.size / 4};
  std::iota(words.begin(), words.end(), 0);
}

void VulkanProgram::create_set() {
  const VkDescriptorSetLayoutCreateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2,
                                            bindings.data()};
  vk.vkCreateDescriptorSetLayout(device, &set, nullptr, &set_layout_);
  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, 4};
  const VkPipelineLayoutCreateInfo layout{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_, 1, &push};
  vk.vkCreatePipelineLayout(device, &layout, nullptr, &layout_);
  const std::array<VkDescriptorPoolSize, 2> sizes{{{bindings[0].descriptorType, 2}, {bindings[1].descriptorType, 1}}};
  const VkDescriptorPoolCreateInfo pool{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes.data()};
  vk.vkCreateDescriptorPool(device, &pool, nullptr, &descriptor_pool_);
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                               descriptor_pool_, 1, &set_layout_};
  vk.vkAllocateDescriptorSets(device, &allocation, &set_);
}

void VulkanProgram::write_descriptor(uint32_t binding, uint32_t element, VkDeviceSize offset,
                                     VkDeviceSize range) const {
  const VkDescriptorBufferInfo info{buffer, offset, range};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, binding, element, 1,
                                   bindings.at(binding).descriptorType,    nullptr, &info};
  vk.vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

VkResult VulkanProgram::create_pipeline(uint32_t subgroup_size, VkPipelineCache cache, VkPipelineCreateFlags flags) {
  static const Spirv spirv = compile_glsl(shader, {}, 6);
  Owned<VkShaderModule, &VolkDeviceTable::vkDestroyShaderModule> module(logical);
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * spirv.size(),
                                      spirv.data()};
  vk.vkCreateShaderModule(device, &code, nullptr, module.out());
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, subgroup_size};
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         nullptr,
                                         flags,
                                         {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, &size, 0,
                                          VK_SHADER_STAGE_COMPUTE_BIT, module.get(), "main"},
                                         layout_};
  vk.vkDestroyPipeline(device, pipeline_, nullptr);
  return vk.vkCreateComputePipelines(device, cache, 1, &info, nullptr, &pipeline_);
}

void VulkanProgram::bind(uint32_t dynamic_offset, uint32_t factor) const {
  vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 1, &dynamic_offset);
  vk.vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, &factor);
}

void VulkanProgram::submit() const {
  vk.vkEndCommandBuffer(commands);
  logical.submit(commands, VK_NULL_HANDLE);
  EXPECT_EQ(vk.vkQueueWaitIdle(queue), VK_SUCCESS);
}

std::string VulkanProgram::diagnosis() {
  for (const auto& [is_misuse, id, text] : take_remarks()) {
    if (is_misuse) return std::string(id).append(": ").append(text);
  }
  return "";
}

}  // namespace coopcheck
