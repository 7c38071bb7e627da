#pragma once

#include <span>

#include "reference/driver/engine/behaviour.hpp"

// The faults and variations that the ICD implements itself.
namespace coopcheck::driver {

std::span<const Trait> api_faults();
std::span<const Trait> api_variations();

}  // namespace coopcheck::driver
