#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "framework/model/run.hpp"
#include "framework/protocol/messages.hpp"

namespace coopcheck {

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

// What has an agent load these drivers. Throws UsageError if they are missing.
protocol::Open open_request(const DriverSource& source, const RunOptions& options);

}  // namespace coopcheck
