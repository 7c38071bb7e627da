#pragma once

#include "reference/driver/icd/api.hpp"

namespace coopcheck::driver {

// Fills every structure of the chain that the driver knows.
void write_features(const Capabilities& profile, VkPhysicalDeviceFeatures2& chain);

// The features that a device is created with. Throws Diagnosis if the profile lacks one.
FeatureSet requested_features(const Capabilities& profile, const VkDeviceCreateInfo& info);

}  // namespace coopcheck::driver
