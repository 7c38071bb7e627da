#pragma once

#include "framework/model/device/capabilities.hpp"

// A driver may advertise what no shader can be built on. The `query` group reports that, and the other families never
// see it.
namespace coopcheck {

inline constexpr uint32_t vulkan_1_3 = (1U << 22U) | (3U << 12U);

// The first limit that shaders are sized by and that breaks Vulkan 1.3's requirements, in words; or empty.
std::string broken_limit(const Limits& limits);

struct Obstacle {
  std::string why;       // Empty if there is none.
  bool is_fault = true;  // Else the entry is legal, and only goes untested.
};

// What keeps an entry from being tested, apart from missing features.
Obstacle obstacle_to(const Entry& entry);
Obstacle obstacle_to_flexible(const Entry& entry, const Limits& limits);

// The device without the entries that have an obstacle, and without any if a limit is broken.
Capabilities testable_part(Capabilities device);

}  // namespace coopcheck
