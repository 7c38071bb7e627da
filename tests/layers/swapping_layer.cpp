// A layer that plays a miscompiling driver: a module that holds the text SWAP_MARK is replaced by the file SWAP_WITH.
#include <vulkan/vk_layer.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

namespace {

PFN_vkGetInstanceProcAddr next_instance_function = nullptr;
PFN_vkGetDeviceProcAddr next_device_function = nullptr;
PFN_GetPhysicalDeviceProcAddr next_physical_function = nullptr;

template <class Link, class Info>
auto* take_link(const Info* info, VkStructureType type) {
  const auto* found = static_cast<const Link*>(info->pNext);
  while (found->sType != type || found->function != VK_LAYER_LINK_INFO) found = static_cast<const Link*>(found->pNext);
  auto* link = const_cast<Link*>(found);
  auto* own = link->u.pLayerInfo;
  link->u.pLayerInfo = own->pNext;
  return own;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* memory, VkInstance* instance) {
  const auto* link = take_link<VkLayerInstanceCreateInfo>(info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  next_instance_function = link->pfnNextGetInstanceProcAddr;
  next_physical_function = link->pfnNextGetPhysicalDeviceProcAddr;
  return reinterpret_cast<PFN_vkCreateInstance>(next_instance_function(nullptr, "vkCreateInstance"))(info, memory,
                                                                                                     instance);
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* memory,
                       VkDevice* device) {
  const auto* link = take_link<VkLayerDeviceCreateInfo>(info, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  next_device_function = link->pfnNextGetDeviceProcAddr;
  return reinterpret_cast<PFN_vkCreateDevice>(link->pfnNextGetInstanceProcAddr(nullptr, "vkCreateDevice"))(
      physical, info, memory, device);
}

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info, const VkAllocationCallbacks* memory,
                       VkShaderModule* module) {
  VkShaderModuleCreateInfo changed = *info;
  std::string other;
  const char* const mark = std::getenv("SWAP_MARK");
  const char* const path = std::getenv("SWAP_WITH");
  const std::string_view code(reinterpret_cast<const char*>(info->pCode), info->codeSize);
  if (mark != nullptr && path != nullptr && code.find(mark) != std::string_view::npos) {
    std::ifstream file(path, std::ios::binary);
    other.assign(std::istreambuf_iterator<char>(file), {});
    changed.pCode = reinterpret_cast<const uint32_t*>(other.data());
    changed.codeSize = other.size();
  }
  return reinterpret_cast<PFN_vkCreateShaderModule>(next_device_function(device, "vkCreateShaderModule"))(
      device, &changed, memory, module);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  if (wanted == "vkCreateShaderModule") return reinterpret_cast<PFN_vkVoidFunction>(create_module);
  return next_device_function(device, name);
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetInstanceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(instance_function);
  if (wanted == "vkCreateInstance") return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
  if (wanted == "vkCreateDevice") return reinterpret_cast<PFN_vkVoidFunction>(create_device);
  return next_instance_function(instance, name);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" VkResult negotiate_swapping(VkNegotiateLayerInterface* interface) {
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = instance_function;
  interface->pfnGetDeviceProcAddr = device_function;
  interface->pfnGetPhysicalDeviceProcAddr = [](VkInstance instance, const char* name) {
    return next_physical_function(instance, name);
  };
  return VK_SUCCESS;
}
#pragma GCC visibility pop
