#pragma once

#include "framework/model/device/component.hpp"

namespace coopcheck {

// Vulkan promises f64 operations only the precision and range of f32.
inline Component promised_precision(Component type) { return type == Component::f64 ? Component::f32 : type; }

}  // namespace coopcheck
