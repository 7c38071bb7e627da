#pragma once

#include <cstring>
#include <span>

#include "framework/model/device/random.hpp"

namespace coopcheck {

// In each word of 8 bytes, `free_bits` are drawn at random, `set_bits` are ones and the others are zeros.
inline void fill_with_noise(std::span<uint8_t> bytes, Random& random, uint64_t free_bits, uint64_t set_bits) {
  const auto fill = [&](size_t count) {
    const uint64_t word = (random.bits() & free_bits) | set_bits;
    std::memcpy(bytes.data(), &word, count);
    bytes = bytes.subspan(count);
  };
  while (bytes.size() >= 8) fill(8);
  if (!bytes.empty()) fill(bytes.size());
}

}  // namespace coopcheck
