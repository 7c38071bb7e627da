#include "framework/agent/physical_device.hpp"

#include <fmt/format.h>

#include <cstring>
#include <tuple>

#include "framework/agent/feature_chain.hpp"

namespace coopcheck {
namespace {

template <class Function, class... Arguments>
VkResult call(VkInstance instance, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
  return function != nullptr ? function(arguments...) : VK_ERROR_EXTENSION_NOT_PRESENT;
}

// A driver's fixed-size strings need not end.
template <class Array>
std::string text_of(const Array& letters) {
  return {std::data(letters), strnlen(std::data(letters), std::size(letters))};
}

template <class Properties>
Properties properties_of(VkPhysicalDevice device, VkStructureType type) {
  Properties properties{type};
  VkPhysicalDeviceProperties2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties};
  vkGetPhysicalDeviceProperties2(device, &head);
  return properties;
}

std::vector<std::string> relevant_extensions(VkPhysicalDevice device) {
  uint32_t count = 0;
  require_success(vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr), "counting extensions");
  std::vector<VkExtensionProperties> extensions(count);
  require_success(vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data()),
                  "listing extensions");
  std::vector<std::string> names;
  for (const VkExtensionProperties& extension : extensions) {
    const std::string name = text_of(extension.extensionName);
    if (name.find("cooperative") != std::string::npos ||
        std::ranges::count(all_features(), name, &FeatureInfo::extension) > 0) {
      add_distinct(names, name);
    }
  }
  std::ranges::sort(names);
  return names;
}

FeatureSet features_of(VkPhysicalDevice device, const Capabilities& known) {
  FeatureSet askable;
  for (const FeatureInfo& info : all_features()) {
    const bool core = info.extension.empty();
    if (core ? known.identity.api_version >= VK_API_VERSION_1_3 : known.has_extension(info.extension)) {
      askable.add(info.feature);
    }
  }
  FeatureChain chain(askable);
  vkGetPhysicalDeviceFeatures2(device, chain.head());
  FeatureSet features;
  for (const Feature feature : askable.list()) {
    if (chain[feature] != VK_FALSE) features.add(feature);
  }
  return features;
}

Limits limits_of(VkPhysicalDevice device, const Capabilities& known) {
  VkPhysicalDeviceProperties core{};
  vkGetPhysicalDeviceProperties(device, &core);
  const auto subgroup =
      properties_of<VkPhysicalDeviceSubgroupProperties>(device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  Limits limits{
      .subgroup_size = subgroup.subgroupSize,
      .subgroup_supported_operations = subgroup.supportedOperations,
      .max_compute_shared_memory_size = core.limits.maxComputeSharedMemorySize,
      .max_compute_workgroup_invocations = core.limits.maxComputeWorkGroupInvocations,
      .max_compute_workgroup_size = std::to_array(core.limits.maxComputeWorkGroupSize),
      .max_storage_buffer_range = core.limits.maxStorageBufferRange,
      .min_storage_buffer_offset_alignment = static_cast<uint32_t>(core.limits.minStorageBufferOffsetAlignment)};
  if (known.identity.api_version >= VK_API_VERSION_1_3) {
    const auto control = properties_of<VkPhysicalDeviceSubgroupSizeControlProperties>(
        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
    limits.min_subgroup_size = control.minSubgroupSize;
    limits.max_subgroup_size = control.maxSubgroupSize;
    limits.max_compute_workgroup_subgroups = control.maxComputeWorkgroupSubgroups;
    limits.required_subgroup_size_stages = control.requiredSubgroupSizeStages;
  }
  if (known.has_extension(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME)) {
    const auto khr = properties_of<VkPhysicalDeviceCooperativeMatrixPropertiesKHR>(
        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_PROPERTIES_KHR);
    limits.cooperative_matrix_supported_stages = khr.cooperativeMatrixSupportedStages;
  }
  if (known.has_extension(VK_NV_COOPERATIVE_MATRIX_2_EXTENSION_NAME)) {
    const auto nv2 = properties_of<VkPhysicalDeviceCooperativeMatrix2PropertiesNV>(
        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_2_PROPERTIES_NV);
    limits.workgroup_scope_max_workgroup_size = nv2.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize;
    limits.flexible_dimensions_max_dimension = nv2.cooperativeMatrixFlexibleDimensionsMaxDimension;
    limits.workgroup_scope_reserved_shared_memory = nv2.cooperativeMatrixWorkgroupScopeReservedSharedMemory;
  }
  return limits;
}

// Completes `entry`, which has its sizes, saturation and workgroup size, and files it as known or unknown.
template <class Properties>
void add_entry(Entry entry, const Properties& properties, uint32_t scope, std::vector<Entry>& known,
               std::vector<std::string>& unknown) {
  const auto a = component_from_vulkan(properties.AType);
  const auto b = component_from_vulkan(properties.BType);
  const auto c = component_from_vulkan(properties.CType);
  const auto result = component_from_vulkan(properties.ResultType);
  const bool known_scope = scope == VK_SCOPE_SUBGROUP_KHR || scope == VK_SCOPE_WORKGROUP_KHR;
  const bool known_types = a && b && c && result;
  // No specification says what a multiply that mixes integers and floats computes.
  const bool one_kind =
      known_types && is_float(*a) == is_float(*b) && is_float(*a) == is_float(*c) && is_float(*a) == is_float(*result);
  if (!one_kind || !known_scope || entry.m == 0 || entry.n == 0 || entry.k == 0) {
    add_distinct(unknown,
                 fmt::format("{}x{}x{} with types {}, {}, {}, {} and scope {}", entry.m, entry.n, entry.k,
                             fmt::underlying(properties.AType), fmt::underlying(properties.BType),
                             fmt::underlying(properties.CType), fmt::underlying(properties.ResultType), scope));
    return;
  }
  std::tie(entry.a, entry.b, entry.c, entry.result) = std::tie(*a, *b, *c, *result);
  entry.scope = static_cast<Scope>(scope);
  if (entry.scope == Scope::subgroup) entry.invocations = 0;
  known.push_back(entry);
}

// Every valid question to the maintenance1 query.
std::vector<Properties2Query> properties2_questions(const Capabilities& known) {
  const Limits& limits = known.limits;
  std::vector<uint32_t> sizes{0, limits.subgroup_size};
  if (known.has(Feature::subgroup_size_control)) {
    for (uint32_t size = limits.min_subgroup_size; size != 0 && size <= limits.max_subgroup_size; size *= 2) {
      add_distinct(sizes, size);
    }
  }
  const uint32_t most = known.has(Feature::nv2_workgroup_scope) ? limits.workgroup_scope_max_workgroup_size : 0;
  std::vector<Properties2Query> questions;
  for (const bool saturating : {false, true}) {
    for (const uint32_t size : sizes) {
      questions.push_back({Scope::subgroup, 0, size, saturating});
      for (uint32_t count = size != 0 ? size : limits.subgroup_size; count != 0 && count <= most; count *= 2) {
        questions.push_back({Scope::workgroup, count, size, saturating});
      }
    }
  }
  return questions;
}

void read_entries(const PhysicalDevice& device, Capabilities& found) {
  if (found.has_extension(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME)) {
    for (const auto& each : listed_by<VkCooperativeMatrixPropertiesKHR>(device)) {
      add_entry({.m = each.MSize, .n = each.NSize, .k = each.KSize, .saturating = each.saturatingAccumulation != 0},
                each, each.scope, found.entries, found.unknown_entries);
    }
  }
  if (found.has_extension(VK_NV_COOPERATIVE_MATRIX_2_EXTENSION_NAME)) {
    for (const auto& each : listed_by<VkCooperativeMatrixFlexibleDimensionsPropertiesNV>(device)) {
      add_entry({.m = each.MGranularity,
                 .n = each.NGranularity,
                 .k = each.KGranularity,
                 .saturating = each.saturatingAccumulation != 0,
                 .invocations = each.workgroupInvocations},
                each, each.scope, found.flexible_entries, found.unknown_entries);
    }
  }
  if (found.has(Feature::maintenance1_properties2)) found.properties2 = properties2_questions(found);
  for (Properties2Query& query : found.properties2) {
    const auto ask = [&](uint32_t* count, auto* entries) { return device.list(query, count, entries); };
    for (const auto& each : listed<VkCooperativeMatrixProperties2EXT>(ask)) {
      add_entry({.m = each.MGranularity,
                 .n = each.NGranularity,
                 .k = each.KGranularity,
                 .saturating = query.saturating,
                 .invocations = query.invocations},
                each, static_cast<uint32_t>(query.scope), query.entries, found.unknown_entries);
    }
  }
}

}  // namespace

Identity PhysicalDevice::identity() const {
  VkPhysicalDeviceProperties core{};
  vkGetPhysicalDeviceProperties(device_, &core);
  const bool known_type = core.deviceType <= VK_PHYSICAL_DEVICE_TYPE_CPU;
  Identity identity{.device_name = text_of(core.deviceName),
                    .device_type = known_type ? static_cast<DeviceType>(core.deviceType) : DeviceType::other,
                    .vendor_id = core.vendorID,
                    .device_id = core.deviceID,
                    .api_version = core.apiVersion,
                    .driver_version = core.driverVersion};
  if (core.apiVersion >= VK_API_VERSION_1_2) {
    const auto driver =
        properties_of<VkPhysicalDeviceDriverProperties>(device_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    identity.driver_id = driver.driverID;
    identity.driver_name = text_of(driver.driverName);
    identity.driver_info = text_of(driver.driverInfo);
  }
  return identity;
}

Capabilities PhysicalDevice::capabilities() const {
  Capabilities found{.identity = identity()};
  if (found.identity.api_version < VK_API_VERSION_1_1) return found;
  found.extensions = relevant_extensions(device_);
  found.features = features_of(device_, found);
  found.limits = limits_of(device_, found);
  read_entries(*this, found);
  return found;
}

VkResult PhysicalDevice::list(uint32_t* count, VkCooperativeMatrixPropertiesKHR* entries) const {
  return call<PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR>(
      instance_, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", device_, count, entries);
}

VkResult PhysicalDevice::list(uint32_t* count, VkCooperativeMatrixFlexibleDimensionsPropertiesNV* entries) const {
  return call<PFN_vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV>(
      instance_, "vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV", device_, count, entries);
}

VkResult PhysicalDevice::list(const Properties2Query& question, uint32_t* count,
                              VkCooperativeMatrixProperties2EXT* entries) const {
  const VkPhysicalDeviceCooperativeMatrixInfo2EXT info{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_INFO_2_EXT,
      .scope = static_cast<VkScopeKHR>(question.scope),
      .invocations = question.invocations,
      .subgroupSize = question.subgroup_size,
      .flags = question.saturating ? VkFlags{VK_COOPERATIVE_MATRIX_SATURATING_ACCUMULATION_BIT_EXT} : 0};
  return call<PFN_vkGetPhysicalDeviceCooperativeMatrixProperties2EXT>(
      instance_, "vkGetPhysicalDeviceCooperativeMatrixProperties2EXT", device_, &info, count, entries);
}

}  // namespace coopcheck
