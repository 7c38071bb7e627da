#include "reference/driver/icd/profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vulkan/vulkan_core.h>

#include <bit>
#include <filesystem>
#include <map>
#include <ranges>

#include "framework/files/capability_file.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck::driver {
namespace {

// Each text by the name of its profile.
std::map<std::string_view, std::string_view> built_in_profiles() {
  const std::map<std::string_view, std::string_view> files{
#include "h200.inc"
#include "lavapipe.inc"
#include "profiles.inc"
  };
  std::map<std::string_view, std::string_view> profiles;
  for (const auto& [file, text] : files) {
    profiles[file == "nvidia_h200.json" ? "h200" : file.substr(0, file.rfind('.'))] = text;
  }
  return profiles;
}

Capabilities read_profile(std::string_view name) {
  const auto built_in = built_in_profiles();
  if (const auto found = built_in.find(name); found != built_in.end()) {
    return capabilities_from_json(found->second, name);
  }
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(name, unreadable)) {
    throw UsageError(fmt::format("unknown profile '{}'; give the path of a capability file, or one of: {}", name,
                                 fmt::join(std::views::keys(built_in), ", ")));
  }
  return read_capability_file(name).advertised;
}

// The interpreter sizes its state by these numbers, so it takes only what a real device might report.
class Plausibility {
 public:
  explicit Plausibility(std::string_view origin) : origin_(origin) {}

  void check(const Capabilities& profile) const {
    check(profile.limits);
    within("the number of extensions", profile.extensions.size(), 0, most_items);
    for (const std::string& name : profile.extensions) {
      within("the length of an extension's name", name.size(), 1, VK_MAX_EXTENSION_NAME_SIZE - 1);
    }
    for (const Feature feature : profile.features.list()) {
      const std::string_view extension = extension_to_enable(feature, profile.extensions);
      if (extension.empty() || profile.has_extension(extension)) continue;
      throw UsageError(fmt::format("{}: it has {}, but not that extension", origin_, describe(feature)));
    }
    check(profile.entries);
    check(profile.flexible_entries);
    within("the number of properties2 questions", profile.properties2.size(), 0, most_items);
    for (const Properties2Query& query : profile.properties2) check(query.entries);
  }

 private:
  static constexpr uint32_t most_items = 1024;
  static constexpr uint32_t most_invocations = 4096;

  void check(const Limits& limits) const {
    constexpr uint32_t largest_subgroup = 128;
    power_of_two("subgroupSize", limits.subgroup_size, 1, largest_subgroup);
    power_of_two("minSubgroupSize", limits.min_subgroup_size, 1, limits.subgroup_size);
    power_of_two("maxSubgroupSize", limits.max_subgroup_size, limits.subgroup_size, largest_subgroup);
    within("maxComputeWorkGroupInvocations", limits.max_compute_workgroup_invocations, 128, most_invocations);
    for (const uint32_t size : limits.max_compute_workgroup_size) {
      within("maxComputeWorkGroupSize", size, 64, most_invocations);
    }
    within("maxComputeWorkgroupSubgroups", limits.max_compute_workgroup_subgroups, 1, UINT32_MAX);
    within("maxComputeSharedMemorySize", limits.max_compute_shared_memory_size, 16384, 1U << 20U);
    within("maxStorageBufferRange", limits.max_storage_buffer_range, 1U << 27U, UINT32_MAX);
    power_of_two("minStorageBufferOffsetAlignment", limits.min_storage_buffer_offset_alignment, 1, 256);
    within("cooperativeMatrixWorkgroupScopeMaxWorkgroupSize", limits.workgroup_scope_max_workgroup_size, 0,
           limits.max_compute_workgroup_invocations);
    within("cooperativeMatrixFlexibleDimensionsMaxDimension", limits.flexible_dimensions_max_dimension, 0, 16384);
    within("cooperativeMatrixWorkgroupScopeReservedSharedMemory", limits.workgroup_scope_reserved_shared_memory, 0,
           limits.max_compute_shared_memory_size);
  }

  void check(const std::vector<Entry>& entries) const {
    within("the number of entries in a list", entries.size(), 0, most_items);
    for (const Entry& entry : entries) {
      for (const uint32_t size : {entry.m, entry.n, entry.k}) within("the M, N or K of an entry", size, 1, 256);
      within("the workgroupInvocations of an entry", entry.invocations, 0, most_invocations);
    }
  }

  void within(std::string_view what, size_t value, size_t least, size_t most) const {
    if (value >= least && value <= most) return;
    throw UsageError(fmt::format("{}: {} is {}, but a profile needs {} to {}", origin_, what, value, least, most));
  }

  void power_of_two(std::string_view what, size_t value, size_t least, size_t most) const {
    within(what, value, least, most);
    if (std::has_single_bit(value)) return;
    throw UsageError(fmt::format("{}: {} is {}, but a profile needs a power of two", origin_, what, value));
  }

  std::string_view origin_;
};

}  // namespace

Capabilities load_profile(std::string_view name) {
  Capabilities profile = read_profile(name);
  Plausibility(name).check(profile);
  Identity& identity = profile.identity;
  if (!identity.device_name.starts_with("Simulated ")) identity.device_name.insert(0, "Simulated ");
  identity.api_version = VK_API_VERSION_1_3;
  identity.driver_version = 0;
  identity.driver_name = reference_driver_name;
  identity.driver_info = COOPCHECK_VERSION;
  return profile;
}

}  // namespace coopcheck::driver
