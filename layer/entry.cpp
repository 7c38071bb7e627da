// What the loader sees of the layer: its instances and devices.
#include <fmt/format.h>
#include <vulkan/vk_layer.h>

#include <charconv>
#include <shared_mutex>

#include "framework/agent/device_queries.hpp"
#include "framework/model/device/feature_structures.hpp"
#include "layer/export.h"
#include "layer/snapshot.hpp"

// NOLINTBEGIN(readability-identifier-naming): a hook has the name of its Vulkan command.
namespace coopcheck::layer {
namespace {

struct KnownInstance {
  VkInstance handle = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr function = nullptr;
  PFN_GetPhysicalDeviceProcAddr physical_function = nullptr;
  PFN_vkDestroyInstance destroy = nullptr;
};

// By the loader's dispatch table, which an instance or a device shares with its children.
struct Registry {
  std::shared_mutex mutex;
  std::map<const void*, KnownInstance> instances;
  std::map<const void*, std::unique_ptr<Device>> devices;
};

// It is never destroyed, since an application may destroy its device as the process ends.
Registry& registry() {
  static auto* const all = new Registry;
  return *all;
}

// Many never destroy their device at all. The driver may be gone by now, so only the journal is touched.
struct AtExit {
  AtExit() = default;
  AtExit(const AtExit&) = delete;
  AtExit& operator=(const AtExit&) = delete;
  ~AtExit() {
    for (const auto& [key, device] : registry().devices) {
      const std::unique_lock lock(device->mutex, std::try_to_lock);
      try {
        if (lock && device->journal) end_journal(*device);
      } catch (const std::exception&) {
        continue;  // A journal with no end reads as cut short.
      }
    }
  }
} const at_exit;

const void* key_of(const void* handle) { return *static_cast<const void* const*>(handle); }

KnownInstance instance_of(const void* handle) {
  const std::shared_lock lock(registry().mutex);
  return registry().instances.at(key_of(handle));
}

// This layer's link of the loader's chain, which then goes on to the next.
template <class Link>
auto* take_link(const void* chain, VkStructureType type) {
  const auto* link = in_chain<Link>(chain, type);
  while (link->function != VK_LAYER_LINK_INFO) link = in_chain<Link>(link->pNext, type);
  auto*& first = const_cast<Link*>(link)->u.pLayerInfo;
  return std::exchange(first, first->pNext);
}

Settings settings_given() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string(value != nullptr ? value : "");
  };
  Settings settings{.folder = variable("COOPCHECK_RECORD"), .only = variable("COOPCHECK_RECORD_ONLY")};
  if (settings.folder.empty()) throw std::runtime_error("COOPCHECK_RECORD names no folder");
  const std::string each = variable("COOPCHECK_RECORD_EACH");
  const auto [end, problem] = std::from_chars(each.data(), each.data() + each.size(), settings.each);
  if (each == "all") {
    settings.each = UINT64_MAX;
  } else if (!each.empty() && (problem != std::errc() || *end != '\0' || settings.each == 0)) {
    throw std::runtime_error("COOPCHECK_RECORD_EACH must be a count from 1, or 'all'");
  }
  return settings;
}

FeatureSet enabled_by(const VkDeviceCreateInfo& info) {
  FeatureStructures own;
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, const_cast<void*>(info.pNext)};
  if (info.pEnabledFeatures != nullptr) core.features = *info.pEnabledFeatures;
  FeatureSet enabled;
  for (const FeatureInfo& each : all_features()) {
    const auto* structure = static_cast<const VkBaseInStructure*>(own.locate(each.feature).structure);
    const ptrdiff_t offset =
        reinterpret_cast<const char*>(&own[each.feature]) - reinterpret_cast<const char*>(structure);
    const char* given = in_chain<char>(info.pEnabledFeatures != nullptr ? &core : info.pNext, structure->sType);
    if (given != nullptr && *reinterpret_cast<const VkBool32*>(given + offset) != VK_FALSE) enabled.add(each.feature);
  }
  return enabled;
}

PFN_vkVoidFunction physical_function(VkInstance handle, const char* name) {
  const PFN_GetPhysicalDeviceProcAddr next = instance_of(handle).physical_function;
  return next != nullptr ? next(handle, name) : nullptr;
}

// The agent's queries call these through volk's globals.
void load_queries(const KnownInstance& instance) {
#define COOPCHECK_LOAD(name) name = reinterpret_cast<PFN_##name>(instance.function(instance.handle, #name))
  COOPCHECK_LOAD(vkEnumerateDeviceExtensionProperties);
  COOPCHECK_LOAD(vkGetPhysicalDeviceFeatures2);
  COOPCHECK_LOAD(vkGetPhysicalDeviceMemoryProperties);
  COOPCHECK_LOAD(vkGetPhysicalDeviceProperties);
  COOPCHECK_LOAD(vkGetPhysicalDeviceProperties2);
  COOPCHECK_LOAD(vkGetPhysicalDeviceQueueFamilyProperties);
#undef COOPCHECK_LOAD
  // A query that is newer than the loader is found only in the first way.
  vkGetInstanceProcAddr = [](VkInstance handle, const char* name) {
    const PFN_vkVoidFunction found = physical_function(handle, name);
    return found != nullptr ? found : instance_of(handle).function(handle, name);
  };
}

void start_journal(Device& device, const KnownInstance& instance, VkPhysicalDevice physical) {
  static std::mutex globals;
  const std::scoped_lock lock(globals);
  device.settings = settings_given();
  load_queries(instance);
  vkGetPhysicalDeviceMemoryProperties(physical, &device.memory_properties);
  device.journal = std::make_unique<Journal>(std::filesystem::absolute(device.settings.folder),
                                             description_of({instance.handle, physical}).capabilities);
  Json start{{"event", "start"}, {"only", device.settings.only}};
  for (const Feature feature : device.enabled.list()) start["enabled"].push_back(describe(feature));
  device.journal->add(start);
}

VkResult CreateInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* made) {
  const VkLayerInstanceLink link =
      *take_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  const PFN_vkGetInstanceProcAddr next = link.pfnNextGetInstanceProcAddr;
  const VkResult result =
      reinterpret_cast<PFN_vkCreateInstance>(next(nullptr, "vkCreateInstance"))(info, allocator, made);
  if (result != VK_SUCCESS) return result;
  const std::unique_lock lock(registry().mutex);
  registry().instances[key_of(*made)] = {*made, next, link.pfnNextGetPhysicalDeviceProcAddr,
                                         reinterpret_cast<PFN_vkDestroyInstance>(next(*made, "vkDestroyInstance"))};
  return result;
}

void DestroyInstance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  instance_of(handle).destroy(handle, allocator);
}

VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkDevice* made) {
  const KnownInstance instance = instance_of(physical);
  const VkLayerDeviceLink link =
      *take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  const auto create =
      reinterpret_cast<PFN_vkCreateDevice>(link.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));
  if (const VkResult result = create(physical, info, allocator, made); result != VK_SUCCESS) return result;
  auto device = std::make_unique<Device>();
  device->handle = *made;
  device->enabled = enabled_by(*info);
  const auto find = [&](const std::string& name) {
    PFN_vkVoidFunction found = nullptr;
    for (const char* suffix : {"", "KHR", "EXT"})
      found = found != nullptr ? found : link.pfnNextGetDeviceProcAddr(*made, (name + suffix).c_str());
    return found;
  };
#define COOPCHECK_LOAD(name) device->next.name = reinterpret_cast<PFN_vk##name>(find("vk" #name));
  COOPCHECK_NEXT_COMMANDS(COOPCHECK_LOAD)
#undef COOPCHECK_LOAD
  device->next.GetDeviceProcAddr = link.pfnNextGetDeviceProcAddr;
  try {
    start_journal(*device, instance, physical);
  } catch (const std::exception& problem) {
    fmt::print(stderr, "coopcheck: nothing is recorded: {}\n", problem.what());
  }
  const std::unique_lock lock(registry().mutex);
  registry().devices[key_of(*made)] = std::move(device);
  return VK_SUCCESS;
}

void DestroyDevice(VkDevice handle, const VkAllocationCallbacks* allocator) {
  std::unique_lock lock(registry().mutex);
  std::unique_ptr<Device> device = std::move(registry().devices.extract(key_of(handle)).mapped());
  lock.unlock();
  if (device->journal) {
    save_finished(*device, true);
    end_journal(*device);
  }
  device->commands.clear();
  device->next.DestroyDevice(handle, allocator);
}

PFN_vkVoidFunction GetDeviceProcAddr(VkDevice handle, const char* name);
PFN_vkVoidFunction GetInstanceProcAddr(VkInstance handle, const char* name);

PFN_vkVoidFunction hook_among(const std::vector<Hook>& hooks, std::string_view name) {
  const auto found = std::ranges::find_if(hooks, [&](const Hook& hook) {
    const std::string_view suffix = name.substr(std::min(name.size(), hook.name.size()));
    return name.starts_with(hook.name) && (suffix.empty() || suffix == "KHR" || suffix == "EXT");
  });
  return found != hooks.end() ? found->function : nullptr;
}

// A device that is not recorded gets the driver's own commands.
PFN_vkVoidFunction GetDeviceProcAddr(VkDevice handle, const char* name) {
  if (const auto hook = hook_among({COOPCHECK_HOOK(GetDeviceProcAddr) COOPCHECK_HOOK(DestroyDevice)}, name))
    return hook;
  const Device& device = device_of(handle);
  const PFN_vkVoidFunction next = device.next.GetDeviceProcAddr(handle, name);
  if (next == nullptr || !device.journal) return next;
  for (const auto hooks : {object_hooks, pipeline_hooks, descriptor_hooks, command_hooks, queue_hooks}) {
    if (const PFN_vkVoidFunction hook = hook_among(hooks(), name)) return hook;
  }
  return next;
}

// The loader asks the instance for this command of a device.
VkResult name_object(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
  const auto name = GetDeviceProcAddr(handle, "vkSetDebugUtilsObjectNameEXT");
  return name != nullptr ? reinterpret_cast<PFN_vkSetDebugUtilsObjectNameEXT>(name)(handle, info) : VK_SUCCESS;
}

PFN_vkVoidFunction GetInstanceProcAddr(VkInstance handle, const char* name) {
  const PFN_vkVoidFunction hook =
      hook_among({COOPCHECK_HOOK(GetInstanceProcAddr) COOPCHECK_HOOK(GetDeviceProcAddr) COOPCHECK_HOOK(CreateInstance)
                      COOPCHECK_HOOK(DestroyInstance) COOPCHECK_HOOK(CreateDevice)},
                 name);
  if (hook != nullptr || handle == VK_NULL_HANDLE) return hook;
  const PFN_vkVoidFunction next = instance_of(handle).function(handle, name);
  const bool names = next != nullptr && std::string_view(name) == "vkSetDebugUtilsObjectNameEXT";
  return names ? reinterpret_cast<PFN_vkVoidFunction>(name_object) : next;
}

}  // namespace

Device& device_of(const void* handle) {
  const std::shared_lock lock(registry().mutex);
  return *registry().devices.at(key_of(handle));
}

}  // namespace coopcheck::layer
// NOLINTEND(readability-identifier-naming)

extern "C" COOPCHECK_EXPORT VkResult coopcheck_negotiate(VkNegotiateLayerInterface* agreed) {
  if (agreed->loaderLayerInterfaceVersion < 2) return VK_ERROR_INITIALIZATION_FAILED;
  agreed->loaderLayerInterfaceVersion = 2;
  agreed->pfnGetInstanceProcAddr = coopcheck::layer::GetInstanceProcAddr;
  agreed->pfnGetPhysicalDeviceProcAddr = coopcheck::layer::physical_function;
  agreed->pfnGetDeviceProcAddr = coopcheck::layer::GetDeviceProcAddr;
  return VK_SUCCESS;
}
