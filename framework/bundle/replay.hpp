#pragma once

#include "framework/bundle/bundle_file.hpp"
#include "framework/model/family.hpp"

namespace coopcheck {

// The bundle as a case of no family, which is unsupported if it does not fit the device. Its pipeline must be built
// from the bundle's module. Throws UsageError if that module is invalid.
Case replayed_case(Bundle bundle, const Capabilities& device);

}  // namespace coopcheck
