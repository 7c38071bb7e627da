// Instances, their settings, and the messengers that hear diagnoses.

#include <fmt/format.h>

#include <cstdlib>

#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "reference/driver/icd/objects.hpp"
#include "reference/driver/icd/profile.hpp"

namespace coopcheck::driver {
namespace {

void tell(const std::list<VkDebugUtilsMessengerEXT_T>& messengers, VkDebugUtilsMessageTypeFlagBitsEXT type,
          const std::string& rule, const std::string& message) {
  constexpr auto severity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
  const VkDebugUtilsMessengerCallbackDataEXT data{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
                                                  .pMessageIdName = rule.c_str(),
                                                  .pMessage = message.c_str()};
  bool heard = false;
  for (const VkDebugUtilsMessengerCreateInfoEXT& messenger : messengers) {
    if ((messenger.messageSeverity & severity) == 0 || (messenger.messageType & type) == 0) continue;
    messenger.pfnUserCallback(severity, type, &data, messenger.pUserData);
    heard = true;
  }
  if (!heard) std::fputs(fmt::format("{}: {}: {}\n", reference_driver_name, rule, message).c_str(), stderr);
}

// What two diagnoses of one mistake share: the rule and the instruction, or else all but the numbers.
std::string essence_of(const Diagnosis& diagnosis) {
  std::string text = diagnosis.message;
  if (const size_t word = text.find(" at word "); word != std::string::npos) {
    text.resize(std::min(text.find(':', word), text.size()));
  } else {
    text.clear();
    for (const std::string_view each : split(diagnosis.message, ' ')) {
      if (each.find_first_of("0123456789") != 0) text += each;
    }
  }
  return diagnosis.rule + text;
}

std::string_view setting(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_switched_on(const char* name) {
  const std::string_view value = setting(name);
  if (!value.empty() && value != "0" && value != "1") throw UsageError(fmt::format("{} is 1 or 0", name));
  return value == "1";
}

VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                                    VkInstance* created) {
  try {
    if (const std::optional<VkResult> result = misbehave("vkCreateInstance")) return *result;
    auto instance = std::make_unique<VkInstance_T>();
    instance->instance = instance->physical.instance = instance.get();
    instance->behaviour = Behaviour::parse(setting("COOPCHECK_FAULT"), setting("COOPCHECK_VARIATION"));
    instance->behaviour.survey = !setting("COOPCHECK_SURVEY").empty();
    instance->is_mutable = is_switched_on("COOPCHECK_MUTABLE");
    instance->behaviour.watches_buffers = is_switched_on("COOPCHECK_BUFFER_RACES");
    if (is_switched_on("COOPCHECK_KEEP_GOING")) {
      instance->behaviour.keep_going = [self = instance.get()](const std::string& rule, const std::string& message) {
        report(self, {rule, message});
      };
    } else if (const std::string_view rules = setting("COOPCHECK_ALLOW"); !rules.empty()) {
      const std::vector<std::string_view> names = split(rules, ',');
      instance->behaviour.allowed.emplace(names.begin(), names.end());
      instance->behaviour.keep_going = [](const std::string& /*rule*/, const std::string& /*message*/) {};
    }
    const std::string_view profile = setting("COOPCHECK_PROFILE");
    instance->physical.profile = load_profile(profile.empty() ? "all" : profile);
    alter_profile(instance->physical.profile, instance->behaviour);
    *created = instance.release();
    return VK_SUCCESS;
  } catch (const std::exception& problem) {
    std::list<VkDebugUtilsMessengerEXT_T> messengers;
    const void* chain = info->pNext;
    while (const auto* messenger = find_in_chain<VkDebugUtilsMessengerCreateInfoEXT>(
               chain, VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT)) {
      messengers.push_back({*messenger});
      chain = messenger->pNext;
    }
    tell(messengers, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, "coopcheck-bad-setting", problem.what());
    return VK_ERROR_INITIALIZATION_FAILED;
  }
}

VkResult VKAPI_CALL list_extensions(const char* layer, uint32_t* count, VkExtensionProperties* extensions) {
  if (layer != nullptr) return VK_ERROR_LAYER_NOT_PRESENT;
  const std::array known{extension_named(VK_EXT_DEBUG_UTILS_EXTENSION_NAME),
                         extension_named(VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME)};
  return enumerate(known, count, extensions);
}

VkResult VKAPI_CALL get_version(uint32_t* version) {
  *version = VK_API_VERSION_1_3;
  return VK_SUCCESS;
}

void VKAPI_CALL destroy_instance(VkInstance instance, const VkAllocationCallbacks* /*allocator*/) {
  misbehave("vkDestroyInstance");
  delete instance;
}

VkResult list_devices(VkInstance instance, uint32_t* count, VkPhysicalDevice* devices) {
  return enumerate(std::array{&instance->physical}, count, devices);
}

VkResult list_groups(VkInstance instance, uint32_t* count, VkPhysicalDeviceGroupProperties* groups) {
  return enumerate(std::array{&instance->physical}, count, groups, [](VkPhysicalDevice device, auto& group) {
    group = {group.sType, group.pNext, 1, {device}, VK_FALSE};
  });
}

VkResult create_messenger(VkInstance instance, const VkDebugUtilsMessengerCreateInfoEXT* info,
                          const VkAllocationCallbacks* /*allocator*/, VkDebugUtilsMessengerEXT* created) {
  const std::scoped_lock lock(instance->mutex);
  instance->messengers.push_back({*info});
  *created = &instance->messengers.back();
  return VK_SUCCESS;
}

void destroy_messenger(VkInstance instance, VkDebugUtilsMessengerEXT messenger,
                       const VkAllocationCallbacks* /*allocator*/) {
  const std::scoped_lock lock(instance->mutex);
  instance->messengers.remove_if([&](const VkDebugUtilsMessengerEXT_T& each) { return &each == messenger; });
}

}  // namespace

void report(VkInstance instance, const Diagnosis& diagnosis, VkDebugUtilsMessageTypeFlagBitsEXT type) {
  const std::scoped_lock lock(instance->mutex);
  if (instance->behaviour.keep_going && !instance->reported.insert(essence_of(diagnosis)).second) return;
  tell(instance->messengers, type, diagnosis.rule, diagnosis.message);
}

VkResult result_of_exception(VkInstance instance) {
  try {
    throw;
  } catch (const Refusal&) {
    return VK_ERROR_UNKNOWN;
  } catch (const DeviceLost&) {
    return VK_ERROR_DEVICE_LOST;
  } catch (const Diagnosis& diagnosis) {
    report(instance, diagnosis);
    return VK_ERROR_VALIDATION_FAILED_EXT;
  } catch (const std::bad_alloc&) {
    report(instance, {"coopcheck-out-of-memory", "the driver ran out of memory"});
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& problem) {
    // As a diagnosis it makes a case an `error`, so a bug of this driver never passes for a planted fault.
    report(instance, {"coopcheck-internal-error", problem.what()});
    return VK_ERROR_UNKNOWN;
  }
}

Commands global_commands() {
  return {COOPCHECK_UNGUARDED(vkCreateInstance, create_instance),
          COOPCHECK_UNGUARDED(vkEnumerateInstanceExtensionProperties, list_extensions),
          COOPCHECK_UNGUARDED(vkEnumerateInstanceVersion, get_version)};
}

Commands instance_commands() {
  return {COOPCHECK_UNGUARDED(vkDestroyInstance, destroy_instance),
          COOPCHECK_COMMAND(vkEnumeratePhysicalDevices, list_devices),
          COOPCHECK_COMMAND(vkEnumeratePhysicalDeviceGroups, list_groups),
          COOPCHECK_COMMAND(vkCreateDebugUtilsMessengerEXT, create_messenger),
          COOPCHECK_COMMAND(vkDestroyDebugUtilsMessengerEXT, destroy_messenger)};
}

}  // namespace coopcheck::driver
