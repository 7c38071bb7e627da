#pragma once

#include "cases/support/family.hpp"
#include "framework/model/rate.hpp"

// The host's side of shaders/throughput/rounds.glsl.
namespace coopcheck {

inline constexpr uint32_t checked_turns = 2;

inline Bytes round_constants() { return words({1, 1, checked_turns, 2}); }

// Vulkan does not say how many cores a device has, so a GPU gets several workgroups for each core of the largest.
inline uint32_t timed_workgroups(const Capabilities& device) {
  if (device.identity.simulated()) return 2;
  return device.identity.is_software() ? 64 : 512;
}

inline uint32_t timed_subgroups(const Capabilities& device) { return std::min(max_subgroups(device), 4U); }

inline Timing timing_of(std::string_view prefix, std::string_view name, Component type, uint64_t multiplies_a_turn) {
  return {std::string(prefix).append(name), is_float(type) ? "TFLOPS" : "TOPS", 2 * multiplies_a_turn};
}

}  // namespace coopcheck
