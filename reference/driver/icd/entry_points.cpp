// What the Vulkan loader sees of the driver.

#include "reference/driver/icd/objects.hpp"

namespace coopcheck::driver {
namespace {

enum class Level : uint8_t { global, instance, physical_device, device };

struct Found {
  PFN_vkVoidFunction function = nullptr;
  Level level = Level::global;
};

PFN_vkVoidFunction VKAPI_CALL device_proc_addr(VkDevice device, const char* name);

std::map<std::string_view, Found> all_commands() {
  std::map<std::string_view, Found> table;
  const auto add = [&](Level level, std::initializer_list<Commands> lists) {
    for (const Commands& list : lists) {
      for (const Command& command : list) table[command.name] = {command.function, level};
    }
  };
  add(Level::global, {global_commands()});
  add(Level::instance, {instance_commands()});
  add(Level::physical_device, {physical_device_commands(), matrix_query_commands()});
  add(Level::device, {{COOPCHECK_UNGUARDED(vkGetDeviceProcAddr, device_proc_addr)},
                      device_commands(),
                      memory_commands(),
                      descriptor_commands(),
                      pipeline_commands(),
                      executable_commands(),
                      command_buffer_commands(),
                      compute_commands(),
                      transfer_commands(),
                      timestamp_commands(),
                      queue_commands()});
  return table;
}

Found find_command(VkInstance instance, std::string_view name) {
  static const std::map<std::string_view, Found> table = all_commands();
  if (instance != VK_NULL_HANDLE && name == "vkGetPhysicalDeviceCooperativeMatrixProperties2EXT" &&
      instance->behaviour.has_fault("properties2_query_missing")) {
    return {};
  }
  auto found = table.find(name);
  // The commands of a promoted extension are the core's.
  if (found == table.end() && name.ends_with("KHR")) found = table.find(name.substr(0, name.size() - 3));
  return found != table.end() ? found->second : Found{};
}

PFN_vkVoidFunction command_at(Level level, VkInstance instance, const char* name) {
  const Found found = find_command(instance, name);
  return found.level == level ? found.function : nullptr;
}

PFN_vkVoidFunction VKAPI_CALL device_proc_addr(VkDevice device, const char* name) {
  return command_at(Level::device, device->instance, name);
}

}  // namespace
}  // namespace coopcheck::driver

// NOLINTBEGIN(readability-identifier-naming): the loader looks for these names.
#pragma GCC visibility push(default)
extern "C" {

VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  // Version 5 leaves the check of the application's apiVersion to the loader.
  constexpr uint32_t ours = 5;
  if (*version < ours) return VK_ERROR_INCOMPATIBLE_DRIVER;
  *version = ours;
  return VK_SUCCESS;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  using namespace coopcheck::driver;
  return instance == VK_NULL_HANDLE ? command_at(Level::global, instance, name) : find_command(instance, name).function;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  using namespace coopcheck::driver;
  return command_at(Level::physical_device, instance, name);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
