#include "framework/agent/device_queries.hpp"

#include <cstring>
#include <tuple>

#include "framework/agent/feature_chain.hpp"

namespace coopcheck {
namespace {

// Each of the three queries, as a function of a count and an array.
template <class Function, class... Question>
auto query_of(const DeviceHandle& device, const char* name, Question... question) {
  const auto function = reinterpret_cast<Function>(vkGetInstanceProcAddr(device.instance, name));
  return [=](uint32_t* count, auto* entries) {
    return function != nullptr ? function(device.physical, question..., count, entries)
                               : VK_ERROR_EXTENSION_NOT_PRESENT;
  };
}

constexpr const char* khr_name = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";
constexpr VkCooperativeMatrixPropertiesKHR khr_blank{VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
auto khr_query(const DeviceHandle& device) {
  return query_of<PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR>(device, khr_name);
}

constexpr const char* flexible_name = "vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV";
constexpr VkCooperativeMatrixFlexibleDimensionsPropertiesNV flexible_blank{
    VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_FLEXIBLE_DIMENSIONS_PROPERTIES_NV};
auto flexible_query(const DeviceHandle& device) {
  return query_of<PFN_vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV>(device, flexible_name);
}

constexpr const char* properties2_name = "vkGetPhysicalDeviceCooperativeMatrixProperties2EXT";
constexpr VkCooperativeMatrixProperties2EXT properties2_blank{VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_2_EXT};
auto properties2_query(const DeviceHandle& device, const Properties2Query& question) {
  const VkPhysicalDeviceCooperativeMatrixInfo2EXT info{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_INFO_2_EXT,
      .scope = static_cast<VkScopeKHR>(question.scope),
      .invocations = question.invocations,
      .subgroupSize = question.subgroup_size,
      .flags = question.saturating ? VkFlags{VK_COOPERATIVE_MATRIX_SATURATING_ACCUMULATION_BIT_EXT} : 0};
  return [=](auto... array) {
    return query_of<PFN_vkGetPhysicalDeviceCooperativeMatrixProperties2EXT>(device, properties2_name, &info)(array...);
  };
}

// `members` counts those after pNext. Each is 4 bytes, and padding may follow the last, which a driver may copy.
template <class Properties, class Query>
RawEntries ask_raw(const EntryQuery& question, Query query, const Properties& blank, size_t members) {
  const auto members_of = [](Properties& entry) {
    return reinterpret_cast<char*>(&entry) + sizeof(VkBaseOutStructure);
  };
  const std::vector<uint32_t> unwritten(members, unwritten_member);
  std::vector<Properties> entries(question.room, blank);
  for (Properties& entry : entries) std::memcpy(members_of(entry), unwritten.data(), 4 * members);
  RawEntries raw{.count = question.count};
  raw.result = result_name(query(&raw.count, entries.empty() ? nullptr : entries.data()));
  for (Properties& entry : entries) {
    raw.entries.push_back({entry.sType == blank.sType && entry.pNext == nullptr, unwritten});
    std::memcpy(raw.entries.back().members.data(), members_of(entry), 4 * members);
  }
  return raw;
}

template <class Properties>
Properties properties_of(VkPhysicalDevice device, VkStructureType type) {
  Properties properties{type};
  VkPhysicalDeviceProperties2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties};
  vkGetPhysicalDeviceProperties2(device, &head);
  return properties;
}

FeatureSet features_of(VkPhysicalDevice device, const Capabilities& known) {
  FeatureSet askable;
  for (const FeatureInfo& info : all_features()) {
    const std::string_view extension = extension_to_enable(info.feature, known.extensions);
    if (extension.empty() ? known.identity.api_version >= VK_API_VERSION_1_3 : known.has_extension(extension)) {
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

uint32_t float_controls_of(VkPhysicalDevice device) {
  const auto properties = properties_of<VkPhysicalDeviceFloatControlsProperties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
  std::array<VkBool32, float_controls.size() * float_control_widths.size()> members{};
  std::memcpy(members.data(), &properties.shaderSignedZeroInfNanPreserveFloat16, sizeof members);
  uint32_t found = 0;
  for (uint32_t i = 0; i < members.size(); ++i) found |= members[i] != VK_FALSE ? 1U << i : 0;
  return found;
}

uint32_t buffer_mebibytes_of(VkPhysicalDevice device) {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(device, &memory);
  VkDeviceSize heap = 0;
  for (const VkMemoryHeap& each :
       std::span(memory.memoryHeaps).first(std::min(memory.memoryHeapCount, VK_MAX_MEMORY_HEAPS))) {
    if ((each.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) heap = std::max(heap, each.size);
  }
  const auto third = properties_of<VkPhysicalDeviceMaintenance3Properties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES);
  const auto fourth = properties_of<VkPhysicalDeviceMaintenance4Properties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES);
  const VkDeviceSize bytes = std::min({heap / 4, third.maxMemoryAllocationSize, fourth.maxBufferSize});
  return static_cast<uint32_t>(std::min<VkDeviceSize>(bytes >> 20U, most_lead_mebibytes));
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
    using std::to_string;
    add_distinct(unknown, to_string(entry.m) + "x" + to_string(entry.n) + "x" + to_string(entry.k) + " with types " +
                              to_string(properties.AType) + ", " + to_string(properties.BType) + ", " +
                              to_string(properties.CType) + ", " + to_string(properties.ResultType) + " and scope " +
                              to_string(scope));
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

void read_entries(const DeviceHandle& device, protocol::Description& description) {
  Capabilities& found = description.capabilities;
  // One broken query need not keep the other lists from being tested.
  const auto answer = [&](const char* name, auto query, const auto& blank) -> decltype(listed(name, query, blank)) {
    try {
      return listed(name, query, blank);
    } catch (const RequestFailed& failed) {
      add_distinct(description.failures, std::string(failed.what()));
      return {};
    }
  };
  if (found.has_extension(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME)) {
    for (const auto& each : answer(khr_name, khr_query(device), khr_blank)) {
      add_entry({.m = each.MSize, .n = each.NSize, .k = each.KSize, .saturating = each.saturatingAccumulation != 0},
                each, each.scope, found.entries, found.unknown_entries);
    }
  }
  if (found.has_extension(VK_NV_COOPERATIVE_MATRIX_2_EXTENSION_NAME)) {
    for (const auto& each : answer(flexible_name, flexible_query(device), flexible_blank)) {
      add_entry({.m = each.MGranularity,
                 .n = each.NGranularity,
                 .k = each.KGranularity,
                 .saturating = each.saturatingAccumulation != 0,
                 .invocations = each.workgroupInvocations},
                each, each.scope, found.flexible_entries, found.unknown_entries);
    }
  }
  if (found.has(Feature::nv_cooperative_matrix)) {
    constexpr const char* name = "vkGetPhysicalDeviceCooperativeMatrixPropertiesNV";
    const auto query = query_of<PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesNV>(device, name);
    for (const auto& each :
         answer(name, query, VkCooperativeMatrixPropertiesNV{VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_NV})) {
      const VkCooperativeMatrixPropertiesKHR types{
          .AType = each.AType, .BType = each.BType, .CType = each.CType, .ResultType = each.DType};
      add_entry({.m = each.MSize, .n = each.NSize, .k = each.KSize}, types, each.scope, found.nv_entries,
                found.unknown_entries);
    }
  }
  if (found.has(Feature::maintenance1_properties2)) found.properties2 = properties2_questions(found);
  for (Properties2Query& query : found.properties2) {
    for (const auto& each : answer(properties2_name, properties2_query(device, query), properties2_blank)) {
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

Identity identity_of(const DeviceHandle& device) {
  VkPhysicalDeviceProperties core{};
  vkGetPhysicalDeviceProperties(device.physical, &core);
  const bool known_type = core.deviceType <= VK_PHYSICAL_DEVICE_TYPE_CPU;
  Identity identity{.device_name = text_of(core.deviceName),
                    .device_type = known_type ? static_cast<DeviceType>(core.deviceType) : DeviceType::other,
                    .vendor_id = core.vendorID,
                    .device_id = core.deviceID,
                    .api_version = core.apiVersion,
                    .driver_version = core.driverVersion};
  if (core.apiVersion >= VK_API_VERSION_1_2) {
    const auto driver = properties_of<VkPhysicalDeviceDriverProperties>(
        device.physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    identity.driver_id = driver.driverID;
    identity.driver_name = text_of(driver.driverName);
    identity.driver_info = text_of(driver.driverInfo);
  }
  return identity;
}

std::vector<std::string> extensions_of(const DeviceHandle& device) {
  const auto list = [&](auto... array) {
    return vkEnumerateDeviceExtensionProperties(device.physical, nullptr, array...);
  };
  std::vector<std::string> names;
  for (const auto& extension : listed<VkExtensionProperties>("vkEnumerateDeviceExtensionProperties", list)) {
    names.push_back(text_of(extension.extensionName));
  }
  return names;
}

std::vector<uint32_t> compute_queue_families(const DeviceHandle& device) {
  uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device.physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device.physical, &count, families.data());
  std::vector<uint32_t> found;
  for (uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) found.push_back(i);
  }
  return found;
}

protocol::Description description_of(const DeviceHandle& device) {
  protocol::Description description{{.identity = identity_of(device)}};
  Capabilities& found = description.capabilities;
  if (found.identity.api_version < VK_API_VERSION_1_1) return description;
  found.extensions = relevant_extensions(extensions_of(device));
  found.features = features_of(device.physical, found);
  found.limits = limits_of(device.physical, found);
  if (found.identity.api_version >= VK_API_VERSION_1_3) {
    found.float_controls = float_controls_of(device.physical);
    found.compute_queue_families = static_cast<uint32_t>(compute_queue_families(device).size());
    found.buffer_mebibytes = buffer_mebibytes_of(device.physical);
  }
  read_entries(device, description);
  return description;
}

RawEntries raw_entries(const DeviceHandle& device, const EntryQuery& query) {
  require_valid(query.room <= most_entries + 16 && (query.room == 0 || query.count <= query.room),
                "the array is unfit");
  if (query.list == EntryList::khr) return ask_raw(query, khr_query(device), khr_blank, 9);
  if (query.list == EntryList::flexible) return ask_raw(query, flexible_query(device), flexible_blank, 10);
  return ask_raw(query, properties2_query(device, {}), properties2_blank, 7);
}

}  // namespace coopcheck
