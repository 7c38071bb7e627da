// The cooperative-matrix queries, and the faults that can be planted in them.

#include <bit>
#include <csignal>

#include "reference/driver/icd/objects.hpp"

namespace coopcheck::driver {
namespace {

template <class Properties>
void write_entry(const Entry& entry, Properties& out) {
  const auto type = [](Component component) { return static_cast<VkComponentTypeKHR>(vulkan_value_of(component)); };
  if constexpr (requires { out.MSize; }) {
    std::tie(out.MSize, out.NSize, out.KSize) = std::tie(entry.m, entry.n, entry.k);
  } else {
    std::tie(out.MGranularity, out.NGranularity, out.KGranularity) = std::tie(entry.m, entry.n, entry.k);
  }
  out.AType = type(entry.a);
  out.BType = type(entry.b);
  out.CType = type(entry.c);
  out.ResultType = type(entry.result);
  if constexpr (requires { out.scope; }) {
    out.saturatingAccumulation = entry.saturating ? VK_TRUE : VK_FALSE;
    out.scope = static_cast<VkScopeKHR>(entry.scope);
  }
  if constexpr (requires { out.workgroupInvocations; }) out.workgroupInvocations = entry.invocations;
}

template <class Properties>
VkResult answer(const std::vector<Entry>& entries, uint32_t* count, Properties* array, bool overruns = false) {
  const VkResult result = enumerate(entries, count, array, write_entry<Properties>);
  if (overruns && result == VK_INCOMPLETE) write_entry(entries[*count], array[*count]);
  return result;
}

VkResult list_khr(VkPhysicalDevice device, uint32_t* count, VkCooperativeMatrixPropertiesKHR* array) {
  const Behaviour& behaviour = device->instance->behaviour;
  const std::vector<Entry>& entries = device->profile.entries;
  if (array == nullptr || (*count == 0 && behaviour.has_fault("query_counts_for_empty_array"))) {
    return answer<VkCooperativeMatrixPropertiesKHR>(entries, count, nullptr);
  }
  if (behaviour.has_fault("query_crashes_when_filling")) std::raise(SIGSEGV);
  const uint32_t capacity = *count;
  const VkResult result = answer(entries, count, array, behaviour.has_fault("query_overruns_short_array"));
  if (behaviour.has_fault("query_keeps_spare_count")) *count = capacity;
  return capacity == entries.size() && behaviour.has_fault("query_incomplete_when_exact") ? VK_INCOMPLETE : result;
}

VkResult list_flexible(VkPhysicalDevice device, uint32_t* count,
                       VkCooperativeMatrixFlexibleDimensionsPropertiesNV* array) {
  const Behaviour& behaviour = device->instance->behaviour;
  const VkResult result = answer(device->profile.flexible_entries, count, array);
  if (array == nullptr) return result;
  if (*count == 0 && behaviour.has_fault("flexible_query_crashes_on_empty_array")) std::raise(SIGSEGV);
  if (behaviour.has_fault("flexible_query_clobbers_next")) {
    for (auto& entry : std::span(array, *count)) entry.pNext = device;
  }
  return behaviour.has_fault("flexible_query_never_incomplete") ? VK_SUCCESS : result;
}

void require_valid(const Capabilities& profile, const VkPhysicalDeviceCooperativeMatrixInfo2EXT& info) {
  const auto rule = [](bool holds, const char* suffix, const char* message) {
    if (!holds) throw Diagnosis(std::string("VUID-VkPhysicalDeviceCooperativeMatrixInfo2EXT-") + suffix, message);
  };
  const Limits& limits = profile.limits;
  const uint32_t size = info.subgroupSize;
  require(profile.has(Feature::maintenance1_properties2),
          "VUID-vkGetPhysicalDeviceCooperativeMatrixProperties2EXT-cooperativeMatrixProperties2-13371",
          "the device does not support cooperativeMatrixProperties2");
  rule(size == 0 || std::has_single_bit(size), "subgroupSize-13374", "subgroupSize is not a power of two");
  if (info.scope == VK_SCOPE_SUBGROUP_KHR) {
    rule(info.invocations == 0, "invocations-13381", "invocations is not 0 for subgroup scope");
    rule(size == 0 || size >= limits.min_subgroup_size, "scope-13375", "subgroupSize is below minSubgroupSize");
    rule(size <= limits.max_subgroup_size, "scope-13376", "subgroupSize is above maxSubgroupSize");
    return;
  }
  rule(info.scope == VK_SCOPE_WORKGROUP_KHR, "scope-13372", "the scope is neither subgroup nor workgroup");
  rule(profile.has(Feature::nv2_workgroup_scope), "cooperativeMatrixWorkgroupScope-13373",
       "the device does not support workgroup scope");
  rule(std::has_single_bit(info.invocations), "invocations-13378", "invocations is not a power of two");
  rule(info.invocations >= size, "subgroupSize-13379", "invocations is not a multiple of subgroupSize");
  rule(info.invocations <= limits.workgroup_scope_max_workgroup_size, "scope-13380",
       "invocations is above cooperativeMatrixWorkgroupScopeMaxWorkgroupSize");
}

VkResult list_properties2(VkPhysicalDevice device, const VkPhysicalDeviceCooperativeMatrixInfo2EXT* info,
                          uint32_t* count, VkCooperativeMatrixProperties2EXT* array) {
  require_valid(device->profile, *info);
  const bool saturating = (info->flags & VK_COOPERATIVE_MATRIX_SATURATING_ACCUMULATION_BIT_EXT) != 0;
  for (const Properties2Query& query : device->profile.properties2) {
    if (static_cast<VkScopeKHR>(query.scope) == info->scope && query.invocations == info->invocations &&
        query.subgroup_size == info->subgroupSize && query.saturating == saturating) {
      return answer(query.entries, count, array,
                    device->instance->behaviour.has_fault("properties2_overruns_short_array"));
    }
  }
  return answer({}, count, array);
}

VkResult list_nv(VkPhysicalDevice device, uint32_t* count, VkCooperativeMatrixPropertiesNV* array) {
  return enumerate(
      device->profile.nv_entries, count, array, [](const Entry& entry, VkCooperativeMatrixPropertiesNV& out) {
        VkCooperativeMatrixPropertiesKHR x{};
        write_entry(entry, x);
        out = {out.sType, out.pNext, x.MSize, x.NSize, x.KSize, x.AType, x.BType, x.CType, x.ResultType, x.scope};
      });
}

// A recorded device may name the extension, but a capability file holds none of its entries.
VkResult list_no_vectors(VkPhysicalDevice /*device*/, uint32_t* count, VkCooperativeVectorPropertiesNV* /*array*/) {
  *count = 0;
  return VK_SUCCESS;
}

}  // namespace

Commands matrix_query_commands() {
  return {
      COOPCHECK_COMMAND(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR, list_khr),
      COOPCHECK_COMMAND(vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV, list_flexible),
      COOPCHECK_COMMAND(vkGetPhysicalDeviceCooperativeMatrixProperties2EXT, list_properties2),
      COOPCHECK_COMMAND(vkGetPhysicalDeviceCooperativeMatrixPropertiesNV, list_nv),
      COOPCHECK_COMMAND(vkGetPhysicalDeviceCooperativeVectorPropertiesNV, list_no_vectors),
  };
}

}  // namespace coopcheck::driver
