#pragma once

#include <functional>
#include <string>
#include <vector>

#include "framework/model/result.hpp"
#include "framework/runner/driver_source.hpp"

namespace coopcheck {

struct ListedDevice {
  Capabilities capabilities;
  std::optional<Verdict> crash;    // Then at most the identity is known.
  std::optional<Verdict> failure;  // Of a query, whose entries are then missing.
};

// The devices of one source, in the loader's order.
struct Listing {
  std::vector<ListedDevice> devices;
  std::vector<std::string> loader_errors;
  uint32_t layer_version = 0;
  protocol::Alive machine;
  std::vector<std::string> libraries;
  protocol::ResetLimit reset_limit;
};

using Lister = std::function<Listing(const DriverSource&)>;

// Survives a driver that crashes or hangs.
Listing list_devices(const DriverSource& source, const RunOptions& options);

}  // namespace coopcheck
