// A driver that passes every call on to lavapipe, and on the way crashes or hangs in each pipeline, as PLANT says.
// Unlike the reference driver, it needs no library, and so builds for any machine.
#include <dlfcn.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

namespace {

template <class Function>
Function of_lavapipe(const char* name) {
  static void* const library = dlopen("libvulkan_lvp.so", RTLD_NOW);
  return reinterpret_cast<Function>(dlsym(library, name));
}

PFN_vkGetDeviceProcAddr real_device_proc_addr = nullptr;

void misbehave() {
  const char* const plant = std::getenv("PLANT");
  if (plant != nullptr && std::string_view(plant) == "hang") sleep(3600);
  std::raise(SIGSEGV);
}

PFN_vkVoidFunction device_proc_addr(VkDevice device, const char* name) {
  return std::string_view(name) == "vkCreateComputePipelines" ? misbehave : real_device_proc_addr(device, name);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader looks for these names.
#pragma GCC visibility push(default)
extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  if (*version > 5) *version = 5;
  return of_lavapipe<VkResult (*)(uint32_t*)>("vk_icdNegotiateLoaderICDInterfaceVersion")(version);
}

extern "C" PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  return of_lavapipe<PFN_vkGetInstanceProcAddr>("vk_icdGetPhysicalDeviceProcAddr")(instance, name);
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction real = of_lavapipe<PFN_vkGetInstanceProcAddr>("vk_icdGetInstanceProcAddr")(instance, name);
  if (std::string_view(name) != "vkGetDeviceProcAddr") return real;
  real_device_proc_addr = reinterpret_cast<PFN_vkGetDeviceProcAddr>(real);
  return reinterpret_cast<PFN_vkVoidFunction>(device_proc_addr);
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
