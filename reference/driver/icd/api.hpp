#pragma once

#include <vulkan/vk_icd.h>

#include <algorithm>
#include <list>
#include <map>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "framework/model/device/vulkan_additions.hpp"
#include "reference/driver/engine/engine.hpp"
#include "reference/driver/icd/misbehaviour.hpp"

static_assert(VK_USE_64_BIT_PTR_DEFINES == 1, "the driver defines the structures that Vulkan's handles point to");

// What every Vulkan command of the driver is built from.
namespace coopcheck::driver {

// The start of every dispatchable object. The loader owns the first word.
struct Dispatchable {
  VK_LOADER_DATA loader_data{ICD_LOADER_MAGIC};
  VkInstance instance = VK_NULL_HANDLE;
};

// Tells the instance's messengers, or else stderr.
void report(VkInstance instance, const Diagnosis& diagnosis,
            VkDebugUtilsMessageTypeFlagBitsEXT type = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT);
// Reports the exception that is being handled, and returns the error that stands for it.
VkResult result_of_exception(VkInstance instance);

inline void require(bool holds, const char* rule, const char* message) {
  if (!holds) throw Diagnosis(rule, message);
}

// No exception may reach the application. Every command but the global ones starts with a dispatchable handle.
template <auto function, auto name>
struct Guarded;
template <class Result, class Handle, class... Arguments, Result (*function)(Handle, Arguments...), auto name>
struct Guarded<function, name> {
  static VKAPI_ATTR Result VKAPI_CALL call(Handle handle, Arguments... arguments) {
    try {
      if (const std::optional<VkResult> result = misbehave(name.data())) return static_cast<Result>(*result);
      return function(handle, arguments...);
    } catch (const std::exception&) {
      [[maybe_unused]] const VkResult result = result_of_exception(handle->instance);
      if constexpr (std::is_same_v<Result, VkResult>) return result;
    }
    return Result();
  }
};

// For commands that ask for nothing of a device that runs one command at a time, in coherent memory.
template <class Result, class... Arguments>
VKAPI_ATTR Result VKAPI_CALL nothing_to_do(Arguments... /*arguments*/) {
  return Result();
}

template <class Info, class Object>
VkResult create_empty(VkDevice /*device*/, const Info* /*info*/, const VkAllocationCallbacks* /*allocator*/,
                      Object** created) {
  *created = new Object;
  return VK_SUCCESS;
}

// Frees those objects of a pool that `handles` name.
template <class Object>
void remove_from(std::list<Object>& pool, std::span<Object* const> handles) {
  pool.remove_if([&](const Object& object) { return std::ranges::count(handles, &object) > 0; });
}

template <class Handle>
void destroy(VkDevice /*device*/, Handle object, const VkAllocationCallbacks* /*allocator*/) {
  delete object;
}

struct Command {
  std::string_view name;
  PFN_vkVoidFunction function;
};
using Commands = std::vector<Command>;

// The cast checks the function against Vulkan's own declaration.
#define COOPCHECK_UNGUARDED(name, function) \
  Command { #name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##name>(function)) }
#define COOPCHECK_COMMAND(name, function) COOPCHECK_UNGUARDED(name, (Guarded<function, std::to_array(#name)>::call))
#define COOPCHECK_NOTHING_TO_DO(name) COOPCHECK_UNGUARDED(name, nothing_to_do)

Commands global_commands();
Commands instance_commands();
Commands physical_device_commands();
Commands matrix_query_commands();
Commands device_commands();
Commands memory_commands();
Commands descriptor_commands();
Commands pipeline_commands();
Commands executable_commands();
Commands command_buffer_commands();
Commands compute_commands();
Commands transfer_commands();
Commands timestamp_commands();
Commands queue_commands();

// The structure of that type in a pNext chain, or null.
template <class Structure>
const Structure* find_in_chain(const void* chain, VkStructureType type) {
  for (const auto* link = static_cast<const VkBaseInStructure*>(chain); link != nullptr; link = link->pNext) {
    if (link->sType == type) return reinterpret_cast<const Structure*>(link);
  }
  return nullptr;
}

// Vulkan's two-call protocol. `write` fills one element of the application's array from one of `values`.
template <class Values, class Element, class Write>
VkResult enumerate(const Values& values, uint32_t* count, Element* array, Write write) {
  const auto total = static_cast<uint32_t>(std::size(values));
  *count = array == nullptr ? total : std::min(*count, total);
  for (uint32_t i = 0; array != nullptr && i < *count; ++i) write(values[i], array[i]);
  return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

template <class Values, class Element>
VkResult enumerate(const Values& values, uint32_t* count, Element* array) {
  return enumerate(values, count, array, [](const Element& value, Element& element) { element = value; });
}

// Fills one of Vulkan's fixed-size strings.
inline void copy_text(std::string_view text, std::span<char> to) { to[text.copy(to.data(), to.size() - 1)] = '\0'; }

inline VkExtensionProperties extension_named(std::string_view name) {
  // The others that the driver may offer are at their first revision.
#define REVISED(extension)                               \
  {                                                      \
    extension##_EXTENSION_NAME, extension##_SPEC_VERSION \
  }
  static const std::map<std::string_view, uint32_t> revised{
      REVISED(VK_EXT_DEBUG_UTILS),           REVISED(VK_EXT_SUBGROUP_SIZE_CONTROL),
      REVISED(VK_KHR_COOPERATIVE_MATRIX),    REVISED(VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2),
      REVISED(VK_KHR_MAINTENANCE_4),         REVISED(VK_KHR_TIMELINE_SEMAPHORE),
      REVISED(VK_KHR_VULKAN_MEMORY_MODEL),   REVISED(VK_NV_COOPERATIVE_VECTOR),
      REVISED(VK_KHR_SHADER_FLOAT_CONTROLS), REVISED(VK_KHR_SHADER_SUBGROUP_ROTATE)};
#undef REVISED
  VkExtensionProperties extension{.specVersion = revised.contains(name) ? revised.at(name) : 1};
  copy_text(name, extension.extensionName);
  return extension;
}

}  // namespace coopcheck::driver
