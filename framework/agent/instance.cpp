#include "framework/agent/instance.hpp"

#include <utility>

#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

thread_local DebugMessages pending_messages;

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                          VkDebugUtilsMessageTypeFlagsEXT types,
                                          const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
  const std::string text = data->pMessage != nullptr ? data->pMessage : "";
  if ((types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT) != 0) {
    const std::string rule = data->pMessageIdName != nullptr ? data->pMessageIdName : "";
    pending_messages.misuse.push_back(text.find(rule) == std::string::npos ? rule + ": " + text : text);
  } else if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) {
    pending_messages.errors.push_back(text);
  }
  return VK_FALSE;
}

constexpr VkDebugUtilsMessengerCreateInfoEXT messenger_info{
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
    .pfnUserCallback = on_message};

}  // namespace

DebugMessages take_debug_messages() { return std::exchange(pending_messages, {}); }

Instance::Instance(bool validate) {
  static const VkResult loaded = volkInitialize();
  if (loaded != VK_SUCCESS) throw UsageError("cannot load the Vulkan loader: install libvulkan.so.1");

  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "coopcheck", .apiVersion = VK_API_VERSION_1_3};
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = &messenger_info,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validate ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    throw UsageError("a Vulkan layer is missing; --validate needs VK_LAYER_KHRONOS_validation");
  }
  if (result != VK_SUCCESS) {
    instance_ = VK_NULL_HANDLE;
    pending_messages.errors.push_back("vkCreateInstance returned " + result_name(result));
    return;
  }
  // These are the loader's trampolines, which serve every instance. Device functions go through a table each.
  volkLoadInstanceOnly(instance_);
  require_success(vkCreateDebugUtilsMessengerEXT(instance_, &messenger_info, nullptr, &messenger_),
                  "vkCreateDebugUtilsMessengerEXT");
}

Instance::~Instance() {
  if (instance_ == VK_NULL_HANDLE) return;
  vkDestroyDebugUtilsMessengerEXT(instance_, messenger_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

std::vector<VkPhysicalDevice> Instance::physical_devices() const {
  uint32_t count = 0;
  if (instance_ == VK_NULL_HANDLE || vkEnumeratePhysicalDevices(instance_, &count, nullptr) != VK_SUCCESS) return {};
  std::vector<VkPhysicalDevice> devices(count);
  require_success(vkEnumeratePhysicalDevices(instance_, &count, devices.data()), "vkEnumeratePhysicalDevices");
  devices.resize(count);
  return devices;
}

}  // namespace coopcheck
