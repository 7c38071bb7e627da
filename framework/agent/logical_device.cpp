#include "framework/agent/logical_device.hpp"

#include "framework/agent/device_queries.hpp"
#include "framework/agent/feature_chain.hpp"

namespace coopcheck {
namespace {

uint32_t compute_queue_family(const DeviceHandle& device, uint32_t number) {
  const std::vector<uint32_t> families = compute_queue_families(device);
  if (number >= families.size()) throw RequestFailed(Problem::failed, "the device has no such compute queue");
  return families[number];
}

}  // namespace

LogicalDevice::LogicalDevice(const DeviceHandle& device, FeatureSet features, bool describes_code,
                             uint32_t compute_queue)
    : physical_(device.physical), features_(features), queue_family_(compute_queue_family(device, compute_queue)) {
  // Then each pipeline asks for these.
  if (features.has(Feature::pipeline_robustness)) {
    features = features.without({Feature::robust_buffer_access, Feature::robust_buffer_access2});
  }
  FeatureChain chain(features);
  const std::vector<std::string> offered = extensions_of(device);
  std::vector<const char*> names;
  const auto enable = [&](std::string_view name) {
    const auto found = std::ranges::find(offered, name);
    if (found != offered.end()) add_distinct(names, found->c_str());
  };
  for (const Feature feature : features.list()) {
    chain[feature] = VK_TRUE;
    enable(extension_to_enable(feature, offered));
  }
  // A device that has it demands it.
  enable("VK_KHR_portability_subset");

  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, chain.head()->pNext, VK_TRUE};
  if (describes_code) {
    enable(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
    chain.head()->pNext = &executables;
  }

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = chain.head(),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(names.size()),
                                .ppEnabledExtensionNames = names.data()};
  require_success(vkCreateDevice(device.physical, &info, nullptr, &device_), "vkCreateDevice");
  volkLoadDeviceTable(&table_, device_);
  table_.vkGetDeviceQueue(device_, queue_family_, 0, &queue_);
  vkGetPhysicalDeviceProperties(device.physical, &properties_);
  vkGetPhysicalDeviceMemoryProperties(device.physical, &memory_);
}

LogicalDevice::~LogicalDevice() { table_.vkDestroyDevice(device_, nullptr); }

Timestamps LogicalDevice::timestamps() const {
  uint32_t count = queue_family_ + 1;
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, families.data());
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(physical_, &properties);
  return {families.back().timestampValidBits, properties.limits.timestampPeriod};
}

std::optional<uint32_t> LogicalDevice::memory_type(uint32_t allowed, VkMemoryPropertyFlags wanted) const {
  for (uint32_t i = 0; i < memory_.memoryTypeCount; ++i) {
    if (((allowed >> i) & 1U) != 0 && (memory_.memoryTypes[i].propertyFlags & wanted) == wanted) return i;
  }
  return std::nullopt;
}

void LogicalDevice::submit(VkCommandBuffer commands, VkFence fence) const {
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  const std::scoped_lock lock(queue_mutex_);
  require_success(table_.vkQueueSubmit(queue_, 1, &info, fence), "vkQueueSubmit");
}

}  // namespace coopcheck
