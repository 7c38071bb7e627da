#include "reference/driver/icd/profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vulkan/vulkan_core.h>

#include <filesystem>
#include <map>
#include <ranges>

#include "framework/files/profile_file.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck::driver {
namespace {

// Each text by the name of its profile.
std::map<std::string_view, std::string_view> built_in_profiles() {
  const std::map<std::string_view, std::string_view> files{
#include "profiles.inc"
#include "recorded.inc"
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
    return profile_from_json(found->second, name);
  }
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(name, unreadable)) {
    throw UsageError(fmt::format("unknown profile '{}'; give the path of a capability file, or one of: {}", name,
                                 fmt::join(std::views::keys(built_in), ", ")));
  }
  return read_profile_file(name);
}

}  // namespace

Capabilities load_profile(std::string_view name) {
  Capabilities profile = read_profile(name);
  Identity& identity = profile.identity;
  if (!identity.device_name.starts_with("Simulated ")) identity.device_name.insert(0, "Simulated ");
  identity.api_version = VK_API_VERSION_1_3;
  identity.driver_version = 0;
  identity.driver_name = reference_driver_name;
  identity.driver_info = COOPCHECK_VERSION;
  return profile;
}

}  // namespace coopcheck::driver
