#pragma once

// Bits that hold several values, or a value of another type: packed halves or bytes, or a float in an integer.

#include <optional>
#include <vector>

#include "reference/driver/engine/doubt.hpp"

namespace coopcheck::driver {

// The doubt of some of a cell's bits. An integer wraps within them.
struct Field {
  uint32_t shift;
  uint32_t bits;
  Doubt doubt;  // It has no packing.

  [[nodiscard]] Cell mask() const { return low_bits(bits) << shift; }
  [[nodiscard]] bool is_real() const { return doubt.open == Open::no && is_float(doubt.type); }
};
using Fields = std::vector<Field>;  // All other bits are exact.

struct Scalar {
  Component type;
  Cell cell;
  Doubt doubt;
};

// Of an integer: its values from `low` to `high`, as signed or unsigned ones.
struct Span {
  double low;
  double high;
};

// Of an integer, by what may be added to it.
Doubt integer_doubt(double low, double high, uint32_t bits);

// The fields of a workgroup's values, by Doubt::packing.
class Packings {
 public:
  void clear() { all_.resize(1); }
  [[nodiscard]] Fields fields_of(const Scalar& x) const;
  Doubt doubt_of(Component type, Cell cell, Fields fields);
  // As one integer, which is looser.
  [[nodiscard]] Doubt unpacked(const Scalar& x) const;
  // None if it is open. If it may wrap, that is all values.
  [[nodiscard]] std::optional<Span> span_of(const Scalar& x, bool is_signed) const;

 private:
  std::vector<Fields> all_{1};
};

// Those parts that lie in `bits` bits from `first`, moved to start at `to`.
Fields cut(const Fields& fields, Cell cell, uint32_t first, uint32_t bits, uint32_t to = 0);
// An integer, in as few bits as it can change.
Field narrowed(Field field, Cell cell);
// All the fields as one integer of so many bits.
Doubt as_integer(const Fields& fields, Cell cell, uint32_t bits);

}  // namespace coopcheck::driver
