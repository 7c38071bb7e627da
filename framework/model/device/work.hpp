#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// What the cases and the agent must agree on about pipelines and dispatches.
namespace coopcheck {

using Bytes = std::vector<uint8_t>;

// A pipeline has the least that Vulkan guarantees, unless its shader needs more.
inline constexpr uint32_t push_constant_bytes = 128;
inline constexpr uint32_t most_push_constant_bytes = 256;

// On the device, a buffer is framed: a guard zone, its VkBuffer, and another guard zone.
inline constexpr size_t guard_bytes = 1024;

// The most that a dispatch may put before its first buffer.
inline constexpr uint32_t most_lead_mebibytes = 8192;

// How a module reaches the driver.
enum class Route : uint8_t {
  pipeline,
  cache,          // Created once into a pipeline cache, and again from that cache's serialized data.
  shader_object,  // VK_EXT_shader_object.
  shader_binary,  // A shader object made from the binary of another.
};

// Asks for a buffer's device address in the 8 bytes at `offset`: of the push constants, or of the buffer `holder`.
struct AddressPatch {
  static constexpr uint32_t pushed = UINT32_MAX;

  uint32_t offset = 0;
  uint32_t buffer = 0;
  uint32_t holder = pushed;
};

}  // namespace coopcheck
