#pragma once

#include <string_view>

#include "framework/model/device/capabilities.hpp"
#include "reference/driver/engine/behaviour.hpp"

namespace coopcheck::driver {

// What the driver advertises for a built-in name or the path of a capability file. Throws UsageError.
Capabilities load_profile(std::string_view name);

// Applies the faults and variations that change what is advertised.
void alter_profile(Capabilities& profile, const Behaviour& behaviour);

}  // namespace coopcheck::driver
