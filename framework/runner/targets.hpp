#pragma once

#include <span>

#include "framework/runner/listing.hpp"

namespace coopcheck {

// A device to test.
struct Target {
  DriverSource source;
  uint32_t index = 0;  // Among the source's devices.
  std::string slug;
  std::string selector;  // A --device that chooses exactly this one.
  Capabilities capabilities;
  std::optional<Verdict> listing_crash;
  std::optional<Verdict> listing_failure;
  uint32_t layer_version = 0;
  protocol::Alive machine;
  std::vector<std::string> libraries;  // Of all the source's drivers, since no loader says which has which device.
  protocol::ResetLimit reset_limit;
};

// A device's name for files and results: lower case, with no driver version.
std::string slug_of(std::string_view device_name);

// Resolves each --device. Throws UsageError if one names nothing, or more than it should. `notes` gets what the user
// should hear although nothing is wrong.
std::vector<Target> resolve_targets(const RunOptions& options, const Lister& list, std::vector<std::string>& notes);

// The one target that an index, a slug or a part of a name stands for.
const Target& target_named(std::span<const Target> targets, const std::string& name);

}  // namespace coopcheck
