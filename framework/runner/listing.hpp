#pragma once

#include <functional>
#include <string>
#include <vector>

#include "framework/model/device/capabilities.hpp"
#include "framework/model/result.hpp"
#include "framework/runner/driver_source.hpp"

namespace coopcheck {

struct ListedDevice {
  Capabilities capabilities;  // If the driver crashed, at most the identity.
  std::optional<Verdict> crash;
};

// The devices of one source, in the loader's order.
struct Listing {
  std::vector<ListedDevice> devices;
  std::vector<std::string> loader_errors;
};

using Lister = std::function<Listing(const DriverSource&)>;

Listing list_in_this_process(const DriverSource& source);
// Survives a driver that crashes or hangs.
Listing list_in_child_process(const DriverSource& source, double timeout_seconds);
// The child's side of that. It describes the devices from number `first` on.
void serve_listing(const DriverSource& source, uint32_t first);

}  // namespace coopcheck
