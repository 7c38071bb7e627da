// What a physical device answers, and the creation of logical devices.

#include "reference/driver/icd/features.hpp"
#include "reference/driver/icd/objects.hpp"
#include "reference/driver/icd/properties.hpp"

namespace coopcheck::driver {
namespace {

std::vector<VkQueueFamilyProperties> queue_families(const Capabilities& profile) {
  const VkQueueFamilyProperties family{.queueFlags = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT,
                                       .queueCount = 1,
                                       .timestampValidBits = 64,
                                       .minImageTransferGranularity = {1, 1, 1}};
  return {profile.compute_queue_families, family};
}

void get_features2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* chain) {
  write_features(device->profile, *chain);
}

void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures* features) {
  VkPhysicalDeviceFeatures2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  write_features(device->profile, chain);
  *features = chain.features;
}

void get_properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* chain) {
  write_properties(device->profile, *chain);
}

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  VkPhysicalDeviceProperties2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  write_properties(device->profile, chain);
  *properties = chain.properties;
}

void get_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
  *memory = memory_properties_of(device->profile);
}

void get_memory2(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2* memory) {
  get_memory(device, &memory->memoryProperties);
}

void list_queue_families(VkPhysicalDevice device, uint32_t* count, VkQueueFamilyProperties* families) {
  enumerate(queue_families(device->profile), count, families);
}

void list_queue_families2(VkPhysicalDevice device, uint32_t* count, VkQueueFamilyProperties2* families) {
  enumerate(queue_families(device->profile), count, families,
            [](const auto& family, auto& out) { out.queueFamilyProperties = family; });
}

std::vector<VkExtensionProperties> extensions_of(const Capabilities& profile) {
  // Vulkan 1.3 includes these, but programs that also run on older versions look for them by name.
  std::vector<std::string> names{VK_KHR_16BIT_STORAGE_EXTENSION_NAME,
                                 VK_KHR_8BIT_STORAGE_EXTENSION_NAME,
                                 VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME,
                                 VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME,
                                 VK_KHR_MAINTENANCE_4_EXTENSION_NAME,
                                 VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME,
                                 VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME,
                                 VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME,
                                 VK_KHR_STORAGE_BUFFER_STORAGE_CLASS_EXTENSION_NAME,
                                 VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME,
                                 VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME,
                                 VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME,
                                 VK_EXT_SCALAR_BLOCK_LAYOUT_EXTENSION_NAME,
                                 VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME};
  names.emplace_back(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  for (const std::string& name : profile.extensions) add_distinct(names, name);
  std::vector<VkExtensionProperties> extensions(names.size());
  std::ranges::transform(names, extensions.begin(), extension_named);
  return extensions;
}

VkResult list_device_extensions(VkPhysicalDevice device, const char* layer, uint32_t* count,
                                VkExtensionProperties* array) {
  return layer != nullptr ? VK_ERROR_LAYER_NOT_PRESENT : enumerate(extensions_of(device->profile), count, array);
}

// The device supports no format. The loader derives the newer forms of these three queries from them.
void get_format(VkPhysicalDevice /*device*/, VkFormat /*format*/, VkFormatProperties* properties) { *properties = {}; }

VkResult get_image_format(VkPhysicalDevice /*device*/, VkFormat /*format*/, VkImageType /*type*/,
                          VkImageTiling /*tiling*/, VkImageUsageFlags /*usage*/, VkImageCreateFlags /*flags*/,
                          VkImageFormatProperties* properties) {
  *properties = {};
  return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

void list_sparse_formats(VkPhysicalDevice /*device*/, VkFormat /*format*/, VkImageType /*type*/,
                         VkSampleCountFlagBits /*samples*/, VkImageUsageFlags /*usage*/, VkImageTiling /*tiling*/,
                         uint32_t* count, VkSparseImageFormatProperties* /*properties*/) {
  *count = 0;
}

VkResult list_tools(VkPhysicalDevice /*device*/, uint32_t* count, VkPhysicalDeviceToolProperties* /*tools*/) {
  *count = 0;
  return VK_SUCCESS;
}

// The loader has refused any extension that the device does not list.
FeatureSet enabled_features(const Capabilities& profile, const VkDeviceCreateInfo& info) {
  const std::span extensions(info.ppEnabledExtensionNames, info.enabledExtensionCount);
  const FeatureSet features = requested_features(profile, info);
  for (const Feature feature : features.list()) {
    const std::string_view extension = extension_to_enable(feature, profile.extensions);
    if (extension.empty() || std::count(extensions.begin(), extensions.end(), extension) > 0) continue;
    throw Diagnosis("coopcheck-extension-not-enabled",
                    "vkCreateDevice enables " + describe(feature) + ", but not that extension");
  }
  return features;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* /*allocator*/, VkDevice* created) {
  auto device = std::make_unique<VkDevice_T>();
  try {
    device->enabled = enabled_features(physical->profile, *info);
  } catch (const Diagnosis& diagnosis) {
    report(physical->instance, diagnosis);
    return VK_ERROR_FEATURE_NOT_PRESENT;
  }
  for (const VkDeviceQueueCreateInfo& queue : std::span(info->pQueueCreateInfos, info->queueCreateInfoCount)) {
    require(queue.queueFamilyIndex < physical->profile.compute_queue_families,
            "VUID-VkDeviceQueueCreateInfo-queueFamilyIndex-00381", "the device has no such queue family");
    device->has_later_queue_family = device->has_later_queue_family || queue.queueFamilyIndex > 0;
  }
  device->instance = device->queue.instance = physical->instance;
  device->queue.device = device.get();
  *created = device.release();
  return VK_SUCCESS;
}

void VKAPI_CALL destroy_device(VkDevice device, const VkAllocationCallbacks* /*allocator*/) {
  misbehave("vkDestroyDevice");
  delete device;
}

void get_queue(VkDevice device, uint32_t /*family*/, uint32_t /*index*/, VkQueue* queue) { *queue = &device->queue; }
void get_queue2(VkDevice device, const VkDeviceQueueInfo2* /*info*/, VkQueue* queue) { *queue = &device->queue; }

}  // namespace

Commands physical_device_commands() {
  return {COOPCHECK_COMMAND(vkGetPhysicalDeviceFeatures, get_features),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceFeatures2, get_features2),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceProperties, get_properties),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceProperties2, get_properties2),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceMemoryProperties, get_memory),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceMemoryProperties2, get_memory2),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceQueueFamilyProperties, list_queue_families),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceQueueFamilyProperties2, list_queue_families2),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceFormatProperties, get_format),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceImageFormatProperties, get_image_format),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceSparseImageFormatProperties, list_sparse_formats),
          COOPCHECK_COMMAND(vkGetPhysicalDeviceToolProperties, list_tools),
          COOPCHECK_COMMAND(vkEnumerateDeviceExtensionProperties, list_device_extensions),
          COOPCHECK_COMMAND(vkCreateDevice, create_device)};
}

Commands device_commands() {
  return {COOPCHECK_UNGUARDED(vkDestroyDevice, destroy_device), COOPCHECK_COMMAND(vkGetDeviceQueue, get_queue),
          COOPCHECK_COMMAND(vkGetDeviceQueue2, get_queue2)};
}

}  // namespace coopcheck::driver
