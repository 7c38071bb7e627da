// A Vulkan loader with the ways of Android's, around the real one in REAL_LOADER. It takes INSTALLED_DRIVER whatever
// the variables say, and leaves VK_EXT_debug_utils to the layers. Creating a device takes as much stack as a compiler
// may.
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace {

PFN_vkCreateDevice real_create_device = nullptr;

PFN_vkVoidFunction of_real_loader(VkInstance instance, const char* name) {
  static void* const library = dlopen(std::getenv("REAL_LOADER"), RTLD_NOW | RTLD_DEEPBIND);
  static const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
  return find(instance, name);
}

VkResult list_extensions(const char* layer, uint32_t* count, VkExtensionProperties* properties) {
  if (const char* const installed = std::getenv("INSTALLED_DRIVER")) setenv("VK_DRIVER_FILES", installed, 1);
  const auto list = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
      of_real_loader(nullptr, "vkEnumerateInstanceExtensionProperties"));
  uint32_t real_count = 100;
  std::vector<VkExtensionProperties> all(real_count);
  const VkResult result = list(layer, &real_count, all.data());
  all.resize(real_count);
  std::erase_if(all, [&](const VkExtensionProperties& each) {
    return layer == nullptr && std::string_view(each.extensionName) == VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  });
  if (properties != nullptr) std::copy_n(all.begin(), std::min<size_t>(*count, all.size()), properties);
  *count = static_cast<uint32_t>(all.size());
  return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  std::array<volatile char, size_t{6} << 20U> stack;
  for (size_t end = stack.size(); end > 0; end -= 1024) stack.at(end - 1) = 0;
  return real_create_device(physical, info, allocator, device);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction vkGetInstanceProcAddr(
    VkInstance instance,
    const char* pName) {  // NOLINT(readability-identifier-naming)
  const std::string_view name = pName;
  if (name == "vkEnumerateInstanceExtensionProperties") return reinterpret_cast<PFN_vkVoidFunction>(list_extensions);
  if (name != "vkCreateDevice") return of_real_loader(instance, pName);
  real_create_device = reinterpret_cast<PFN_vkCreateDevice>(of_real_loader(instance, pName));
  return reinterpret_cast<PFN_vkVoidFunction>(create_device);
}
