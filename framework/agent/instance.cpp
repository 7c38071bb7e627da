#include "framework/agent/instance.hpp"

#include <utility>

#include "framework/agent/platform.hpp"

namespace coopcheck {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
constexpr size_t most_remarks = 100;

thread_local std::vector<protocol::Remark> pending_remarks;

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                          VkDebugUtilsMessageTypeFlagsEXT types,
                                          const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
  const bool is_misuse = (types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT) != 0;
  if ((is_misuse || severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) &&
      pending_remarks.size() < most_remarks) {
    pending_remarks.push_back({is_misuse, data->pMessageIdName != nullptr ? data->pMessageIdName : "",
                               data->pMessage != nullptr ? data->pMessage : ""});
  }
  return VK_FALSE;
}

constexpr VkDebugUtilsMessengerCreateInfoEXT messenger_info{
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
    .pfnUserCallback = on_message};

bool load_loader() {
  const auto bundled = reinterpret_cast<PFN_vkGetInstanceProcAddr>(platform::bundled_loader("vkGetInstanceProcAddr"));
  if (bundled != nullptr) volkInitializeCustom(bundled);
  return bundled != nullptr || volkInitialize() == VK_SUCCESS;
}

uint32_t validation_layer_version() {
  for (const auto& layer : listed<VkLayerProperties>("listing layers", vkEnumerateInstanceLayerProperties)) {
    if (text_of(layer.layerName) == validation_layer) return layer.specVersion;
  }
  throw CannotServe(std::string("a Vulkan layer is missing; --validate needs ") + validation_layer +
                    ", which on Android belongs in /data/local/debug/vulkan");
}

std::vector<VkExtensionProperties> instance_extensions(const char* layer) {
  return listed<VkExtensionProperties>("listing instance extensions", [&](auto... array) {
    return vkEnumerateInstanceExtensionProperties(layer, array...);
  });
}

}  // namespace

std::vector<protocol::Remark> take_remarks() { return std::exchange(pending_remarks, {}); }

Instance::Instance(bool validate) {
  static const bool loaded = load_loader();
  if (!loaded) throw CannotServe("cannot load the Vulkan loader: install libvulkan.so.1, or vulkan-1.dll on Windows");
  try {
    create(validate);
  } catch (const RequestFailed& failed) {
    // This is how the loader says that the machine has no driver.
    pending_remarks.push_back({.text = failed.what()});
  }
}

void Instance::create(bool validate) {
  std::vector<VkExtensionProperties> offered = instance_extensions(nullptr);
  if (validate) {
    layer_version_ = validation_layer_version();
    // On Android, VK_EXT_debug_utils comes from the layer.
    std::ranges::copy(instance_extensions(validation_layer), std::back_inserter(offered));
  }
  std::vector<const char*> extensions;
  const auto enable = [&](const char* name) {
    const bool is_offered =
        std::ranges::any_of(offered, [&](const auto& x) { return text_of(x.extensionName) == name; });
    if (is_offered) extensions.push_back(name);
    return is_offered;
  };
  const bool has_messenger = enable(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const bool has_portability = enable(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  if (validate && !has_messenger)
    throw CannotServe("--validate needs VK_EXT_debug_utils, which the loader and the layer lack");

  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "coopcheck", .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pNext = has_messenger ? &messenger_info : nullptr,
      .flags = has_portability ? VkFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
      .pApplicationInfo = &application,
      .enabledLayerCount = validate ? 1U : 0U,
      .ppEnabledLayerNames = &validation_layer,
      .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};
  VkInstance created = VK_NULL_HANDLE;
  require_success(vkCreateInstance(&info, nullptr, &created), "vkCreateInstance");
  instance_ = created;
  // These are the loader's trampolines, which serve every instance. Device functions go through a table each.
  volkLoadInstanceOnly(instance_);
  if (has_messenger) {
    require_success(vkCreateDebugUtilsMessengerEXT(instance_, &messenger_info, nullptr, &messenger_),
                    "vkCreateDebugUtilsMessengerEXT");
  }
  const auto list = [&](auto... array) { return vkEnumeratePhysicalDevices(instance_, array...); };
  for (VkPhysicalDevice device : listed<VkPhysicalDevice>("vkEnumeratePhysicalDevices", list)) {
    devices_.push_back({instance_, device});
  }
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) vkDestroyDebugUtilsMessengerEXT(instance_, messenger_, nullptr);
  if (instance_ != VK_NULL_HANDLE) vkDestroyInstance(instance_, nullptr);
}

}  // namespace coopcheck
