#pragma once

#include "cases/qcom/arrays.hpp"

namespace coopcheck {

struct ArrayBitcast {
  Component from{};
  Component to{};
  uint32_t bytes = 0;
  bool back = false;  // To `from` again.

  [[nodiscard]] bool changes_width() const { return bytes_of(from) != bytes_of(to); }
};

// Each pair of element types, at each size that the GLSL specification lists for it.
std::vector<ArrayBitcast> array_bitcasts();

// Adds the bitcast in each spelling and control flow.
void add_bitcast(const Capabilities& device, const Cases& cases, const ArrayBitcast& bitcast, Packing packing);

}  // namespace coopcheck
