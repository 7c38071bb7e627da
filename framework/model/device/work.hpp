#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// What the cases and the agent must agree on about pipelines and dispatches.
namespace coopcheck {

using Bytes = std::vector<uint8_t>;

// Every pipeline has this many, which is the least that Vulkan guarantees.
inline constexpr uint32_t push_constant_bytes = 128;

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

// Asks for a buffer's device address in the 8 bytes of push constants at `push_offset`.
struct AddressPatch {
  uint32_t push_offset = 0;
  uint32_t buffer = 0;
};

}  // namespace coopcheck
