#pragma once

#include "reference/driver/engine/bounds/fields.hpp"
#include "reference/driver/engine/bounds/real.hpp"
#include "reference/driver/engine/machine.hpp"

namespace coopcheck::driver {

// The doubt of an instruction's results, one scalar at a time.
class ScalarRule {
 public:
  ScalarRule(const Instruction& instruction, Packings& packings);

  Doubt operator()(const Scalar& a, const Scalar& b, const Scalar& c, Cell result) const;

 private:
  [[nodiscard]] Doubt from_floats(const Scalar& a, const Scalar& b, const Scalar& c, Cell result) const;
  [[nodiscard]] Doubt from_integer(const Scalar& a, Cell result) const;

  const Instruction* i_;
  Packings* packings_;
  Precision precision_;
  RealRule real_;
};

// Both operands and the result are integers.
Doubt integer_rule(const Instruction& i, Packings& packings, const Scalar& a, const Scalar& b, const Scalar& c,
                   Cell result);
// Of an integer that lies in `span`.
Doubt doubt_within(Span span, Cell result, uint32_t bits, bool is_signed);
// The doubt of `a`, where a driver may have `b` in its place.
Doubt either(const Packings& packings, const Scalar& a, const Scalar& b);

inline Scalar scalar_in(const Subgroup& s, Slot slot, uint32_t lane, Component type) {
  return {type, s.at(slot)[lane], s.doubt(slot, lane)};
}

}  // namespace coopcheck::driver
