#pragma once

#include "cases/support/samples.hpp"

namespace coopcheck {

// Each construct around each operation, with a path for each workgroup or for each subgroup.
Samples control_flow_samples(const Capabilities& device, const Subjects& subjects);

}  // namespace coopcheck
