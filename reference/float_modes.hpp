#pragma once

#include <span>

#include "framework/model/device/float_controls.hpp"
#include "framework/model/expected.hpp"

namespace coopcheck {

// What a correctly rounded operation must give under these execution modes, for results that are `exact`. These may be
// subnormal, too large, infinite or NaN where the modes promise something for them.
Expected rounded_under(std::span<const FloatControl> modes, Component type, const Reals& exact);

}  // namespace coopcheck
