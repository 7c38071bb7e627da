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

// Adds the bitcast in each spelling and control flow, named by `params` and then the rest.
void add_bitcast(const Capabilities& device, Cases& cases, const Params& params, const ArrayBitcast& bitcast,
                 Packing packing);

}  // namespace coopcheck
