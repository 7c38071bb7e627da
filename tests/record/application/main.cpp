// A small application for the recorder. Each argument is a step, SHADER:WAY, which dispatches SHADER.spv in that way.
// In the end it prints a sum of its memory.
#include <volk.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <span>
#include <string>
#include <vector>

namespace {

constexpr VkDeviceSize part_bytes = 2 << 20;  // Its one buffer has three parts: an input, an output and the rest.
constexpr uint32_t groups = 256;

void must(VkResult result) {
  if (result != VK_SUCCESS) std::exit(9);
}

template <class Handle, class Info, class Create>
Handle made(Create create, VkDevice device, const Info& info) {
  Handle handle{};
  must(create(device, &info, nullptr, &handle));
  return handle;
}

class Application {
 public:
  Application() {
    open_device();
    make_buffer();
    pool_ = made<VkCommandPool>(vkCreateCommandPool, device_,
                                VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
  }

  void step(const std::string& shader, const std::string& way) {
    const VkPipeline pipeline = pipeline_of(shader, way);
    VkCommandBuffer primary = begun(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    VkCommandBuffer commands = way == "secondary" ? begun(VK_COMMAND_BUFFER_LEVEL_SECONDARY) : primary;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bind_buffers(commands, way);
    const VkDeviceAddress inside = address_ + 2 * part_bytes + 1024;
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 8, 8, &inside);
    if (way == "indirect") vkCmdDispatchIndirect(commands, buffer_, 2 * part_bytes);
    if (way == "based") vkCmdDispatchBase(commands, 1, 0, 0, 1, 1, 1);
    if (way != "indirect" && way != "based") vkCmdDispatch(commands, groups, 1, 1);
    if (commands != primary) {
      must(vkEndCommandBuffer(commands));
      vkCmdExecuteCommands(primary, 1, &commands);
    }
    must(vkEndCommandBuffer(primary));
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &primary};
    for (int turn = 0; turn < (way == "reused" ? 5 : 1); ++turn) {
      words_[0] += 1;
      must(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE));
      if (way == "crash") std::raise(SIGKILL);
      must(vkQueueWaitIdle(queue_));
    }
  }

  void print_sum() const {
    uint32_t sum = 0;
    for (const uint32_t word : words_) sum = 31 * sum + word;
    std::printf("sum %u\n", sum);
  }

 private:
  void open_device() {
    must(volkInitialize());
    const VkApplicationInfo about{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const char* const naming = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkInstanceCreateInfo wish{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &about, 0, nullptr, 1, &naming};
    VkInstance instance = VK_NULL_HANDLE;
    must(vkCreateInstance(&wish, nullptr, &instance));
    volkLoadInstance(instance);
    uint32_t count = 1;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    must(vkEnumeratePhysicalDevices(instance, &count, &physical));
    VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR};
    VkPhysicalDeviceVulkan13Features third{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &matrices};
    VkPhysicalDeviceVulkan12Features second{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &third};
    VkPhysicalDeviceVulkan11Features first{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &second};
    matrices.cooperativeMatrix = third.maintenance4 = second.vulkanMemoryModel = second.bufferDeviceAddress =
        second.shaderFloat16 = first.storageBuffer16BitAccess = VK_TRUE;
    std::vector extensions{VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME};
    if (std::getenv("COOPCHECK_PROFILE") == nullptr) extensions.push_back(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,     &first,           0, 1, &queue, 0, nullptr,
                                  static_cast<uint32_t>(extensions.size()), extensions.data()};
    must(vkCreateDevice(physical, &info, nullptr, &device_));
    vkGetDeviceQueue(device_, 0, 0, &queue_);
  }

  void make_buffer() {
    buffer_ =
        made<VkBuffer>(vkCreateBuffer, device_,
                       VkBufferCreateInfo{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, 3 * part_bytes,
                                          VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                              VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
    const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                          VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const auto memory =
        made<VkDeviceMemory>(vkAllocateMemory, device_,
                             VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, 3 * part_bytes, 0});
    must(vkBindBufferMemory(device_, buffer_, memory, 0));
    void* mapped = nullptr;
    must(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    words_ = {static_cast<uint32_t*>(mapped), 3 * part_bytes / 4};
    // Each half of a word is an f16 between 1/8 and 1/4.
    for (uint32_t i = 0; i < words_.size(); ++i) words_[i] = 0x30003000U | ((i * 2654435761U >> 3U) & 0x03ff03ffU);
    std::ranges::copy(std::array{groups / 2, 1U, 1U}, &words_[2 * part_bytes / 4]);
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer_};
    address_ = vkGetBufferDeviceAddress(device_, &info);
  }

  VkPipeline pipeline_of(const std::string& shader, const std::string& way) {
    type_ = way == "dynamic" ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const std::array bindings{VkDescriptorSetLayoutBinding{0, type_, 1, VK_SHADER_STAGE_COMPUTE_BIT},
                              VkDescriptorSetLayoutBinding{1, type_, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
    set_layout_ = made<VkDescriptorSetLayout>(
        vkCreateDescriptorSetLayout, device_,
        VkDescriptorSetLayoutCreateInfo{
            VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
            way == "pushed" ? VkFlags{VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT} : 0, 2, bindings.data()});
    const VkPushConstantRange pushed{VK_SHADER_STAGE_COMPUTE_BIT, 8, 8};
    layout_ = made<VkPipelineLayout>(vkCreatePipelineLayout, device_,
                                     VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr,
                                                                0, 1, &set_layout_, 1, &pushed});
    std::ifstream file(shader + ".spv", std::ios::binary);
    const std::vector<char> code(std::istreambuf_iterator<char>(file), {});
    const auto module =
        made<VkShaderModule>(vkCreateShaderModule, device_,
                             VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                                      code.size(), reinterpret_cast<const uint32_t*>(code.data())});
    const VkComputePipelineCreateInfo info{
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        nullptr,
        VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT, module, "main"},
        layout_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    must(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
    vkDestroyShaderModule(device_, module, nullptr);
    const VkDebugUtilsObjectNameInfoEXT name{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr,
                                             VK_OBJECT_TYPE_PIPELINE, reinterpret_cast<uint64_t>(pipeline),
                                             shader.c_str()};
    must(vkSetDebugUtilsObjectNameEXT(device_, &name));
    return pipeline;
  }

  void bind_buffers(VkCommandBuffer commands, const std::string& way) {
    const VkDeviceSize output = way == "overlapping" ? 256 : (way == "dynamic" ? 0 : part_bytes);
    const std::array ranges{VkDescriptorBufferInfo{buffer_, 0, part_bytes},
                            VkDescriptorBufferInfo{buffer_, output, part_bytes}};
    // One write runs on into the second binding.
    VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .descriptorCount = 2,
                               .descriptorType = type_,
                               .pBufferInfo = ranges.data()};
    if (way == "pushed")
      return vkCmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &write);
    const VkDescriptorPoolSize size{type_, 2};
    const auto pool = made<VkDescriptorPool>(
        vkCreateDescriptorPool, device_,
        VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
    const VkDescriptorSetAllocateInfo wish{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                           &set_layout_};
    must(vkAllocateDescriptorSets(device_, &wish, &write.dstSet));
    if (way == "template") {
      const VkDescriptorUpdateTemplateEntry entry{0, 0, 2, type_, 0, sizeof ranges[0]};
      const VkDescriptorUpdateTemplateCreateInfo form{
          VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr,    0, 1, &entry,
          VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,        set_layout_};
      vkUpdateDescriptorSetWithTemplate(
          device_, write.dstSet, made<VkDescriptorUpdateTemplate>(vkCreateDescriptorUpdateTemplate, device_, form),
          ranges.data());
    } else {
      vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    }
    const std::array<uint32_t, 2> offsets{1024, part_bytes};
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &write.dstSet,
                            way == "dynamic" ? 2 : 0, offsets.data());
  }

  VkCommandBuffer begun(VkCommandBufferLevel level) {
    const VkCommandBufferAllocateInfo wish{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_, level, 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    must(vkAllocateCommandBuffers(device_, &wish, &commands));
    const VkCommandBufferInheritanceInfo inherited{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, 0, &inherited};
    must(vkBeginCommandBuffer(commands, &info));
    return commands;
  }

  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkDeviceAddress address_ = 0;
  std::span<uint32_t> words_;
  VkDescriptorType type_{};
  VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
};

}  // namespace

int main(int argc, char** argv) {
  Application application;
  for (const std::string step : std::span(argv + 1, argv + argc))
    application.step(step.substr(0, step.find(':')), step.substr(step.find(':') + 1));
  application.print_sum();
}
