#pragma once

#include "cases/support/placement.hpp"
#include "framework/model/device/random.hpp"
#include "framework/model/pipeline.hpp"

namespace coopcheck {

// Cuts a buffer into slots, each of which holds a matrix in either layout at any of a few strides. So a shader may
// change one operand of a load or store and keep the rest, and a driver that takes the wrong one stays in bounds.
struct Slots {
  MatrixType type;
  uint32_t most_lines = 2;  // The longest stride, in lines.

  // In bytes: a stride that suits both layouts, and the size of a slot.
  [[nodiscard]] size_t line() const;
  [[nodiscard]] size_t size() const { return line() * most_lines * std::max(type.rows, type.columns); }

  // The stride and the offset within the slot count lines.
  [[nodiscard]] Addresses at(uint32_t slot, uint32_t stride = 1, Layout layout = Layout::row_major,
                             uint32_t offset = 0) const;
  // Defines LINE and SLOT, in components.
  void define(Pipeline& pipeline) const;
  // `count` slots full of distinct values; or, for arithmetic, of whole numbers from 1 to 8.
  [[nodiscard]] Buffer source(uint32_t count, bool small, Random& random) const;
  [[nodiscard]] Matrix read(const Buffer& buffer, const Addresses& addresses) const;
};

}  // namespace coopcheck
