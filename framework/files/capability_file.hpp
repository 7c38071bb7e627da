#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "framework/files/tally.hpp"
#include "framework/model/device/capabilities.hpp"

namespace coopcheck {

// One line, which is also the smallest capability file.
std::string capabilities_to_json(const Capabilities& capabilities);
// Reads that line, or the advertised part of any capability file. Errors start with `origin`.
Capabilities capabilities_from_json(std::string_view text, std::string_view origin);

using Tallies = std::map<std::string, Tally>;

// capabilities/<device>.json
struct CapabilityFile {
  std::string slug;
  Capabilities advertised;
  std::map<std::string, Tallies> verified;  // By section, such as "entries" or "families".
  std::map<std::string, std::string> measured;

  bool operator==(const CapabilityFile&) const = default;
};

std::string capability_file_to_json(const CapabilityFile& file);
CapabilityFile read_capability_file(const std::filesystem::path& path);

// Whether a slug with an extension added names a file in the folder that it is appended to.
bool is_safe_slug(std::string_view slug);
// For people: "NVIDIA 580.178".
std::string driver_of(const Identity& identity);

}  // namespace coopcheck
