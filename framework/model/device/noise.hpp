#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "framework/model/device/random.hpp"
#include "framework/model/device/work.hpp"

// The bytes that surround a case's data. The agent makes them from this description, so they need not travel.
namespace coopcheck {

// In each word of 8 bytes, `free_bits` are drawn at random, `set_bits` are ones and the others are zeros.
struct Noise {
  uint64_t seed = 0;
  uint64_t free_bits = 0;
  uint64_t set_bits = 0;
};

// Returns the noise that goes on from there.
inline Noise fill_with_noise(std::span<uint8_t> bytes, Noise noise) {
  Random random(noise.seed);
  const auto fill = [&](size_t count) {
    const uint64_t word = (random.bits() & noise.free_bits) | noise.set_bits;
    std::memcpy(bytes.data(), &word, count);
    bytes = bytes.subspan(count);
  };
  while (bytes.size() >= 8) fill(8);
  if (!bytes.empty()) fill(bytes.size());
  return {random.state(), noise.free_bits, noise.set_bits};
}

// For an output, from byte `start` on. Each byte is in 0x40-0x5f, whichever of them holds a format's exponent.
inline Noise canvas_noise(std::string_view buffer, size_t start) {
  return {Random(buffer, start).state(), 0x1f1f1f1f1f1f1f1fU, 0x4040404040404040U};
}

// Every second byte is all ones and the others have their top bit set, so a float of 16 bits or more that is read
// from a guard is NaN. The rest depends on the buffer and the position, so that one guard copied onto another shows.
inline Noise guard_noise(std::string_view buffer) {
  return {Random(buffer, 0).state(), UINT64_MAX, 0xfff1ff81ff81ff81U};
}

// A descriptor's range between its guard zones. What its VkBuffer holds before the range is guard too.
inline Bytes framed(std::span<const uint8_t> range, uint32_t descriptor_offset, Noise guards) {
  const size_t start = guard_bytes + descriptor_offset;
  Bytes frame(start + range.size() + guard_bytes);
  const std::span<uint8_t> all(frame);
  fill_with_noise(all.last(guard_bytes), fill_with_noise(all.first(start), guards));
  std::ranges::copy(range, &frame[start]);
  return frame;
}

}  // namespace coopcheck
