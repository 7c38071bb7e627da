#pragma once

#include "reference/driver/icd/api.hpp"

namespace coopcheck::driver {

// Fills every structure of the chain that the driver knows.
void write_properties(const Capabilities& profile, VkPhysicalDeviceProperties2& chain);

}  // namespace coopcheck::driver
