#pragma once

#include <span>

#include "framework/model/device/noise.hpp"

// Buffers are mostly fill, and a dispatch writes little of them. So only differences travel.
namespace coopcheck::protocol {

struct Patch {
  std::vector<uint32_t> runs;  // An offset and a size for each.
  Bytes bytes;                 // Those of all runs.

  bool operator==(const Patch&) const = default;
};

// The two have one size.
Patch patch_between(std::span<const uint8_t> before, std::span<const uint8_t> after);
// Throws Malformed if it does not fit.
void apply_patch(const Patch& patch, std::span<uint8_t> bytes);

// A buffer as a shader will find it.
struct BufferImage {
  uint32_t descriptor_offset = 0;
  uint32_t size = 0;  // Of the descriptor's range.
  Noise guards;
  Noise fill;
  Patch content;  // Where the range differs from the fill.
};

BufferImage image_of(std::string_view name, std::span<const uint8_t> range, uint32_t descriptor_offset);
Bytes frame_of(const BufferImage& image);

}  // namespace coopcheck::protocol
