#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace coopcheck {

class Instance;

// Which drivers the Vulkan loader is shown: "all" (whatever it finds), "bundled" or "reference:PROFILE".
struct DriverSource {
  std::string name = "all";

  [[nodiscard]] bool is_bundled() const { return name == "bundled"; }
  [[nodiscard]] bool is_reference() const { return name.starts_with("reference:"); }
  bool operator==(const DriverSource&) const = default;
};

// The reference driver, with the profile that the environment names.
DriverSource reference_source();
// The source that a --device names, unless it names devices that the loader finds by itself.
std::optional<DriverSource> own_source(const std::string& selector);
// The loader's manifest for one of our own sources, if that driver is present.
std::optional<std::filesystem::path> manifest_of(const DriverSource& source);
std::filesystem::path bundled_baseline();
// The variable with which the user has chosen the loader's drivers, if any.
std::optional<std::string> loader_override();

// Loads the drivers into this process.
std::shared_ptr<Instance> open_drivers(const DriverSource& source, bool validate);

}  // namespace coopcheck
