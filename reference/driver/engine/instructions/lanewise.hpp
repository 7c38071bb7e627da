#pragma once

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/decoder.hpp"

// Turns a function of scalars into the handler of an instruction that applies it to every component in every lane.
namespace coopcheck::driver {

struct Scalars {
  Cell a;
  Cell b;
  Cell c;
  Arithmetic how;

  [[nodiscard]] int64_t signed_a() const { return sign_extended(a, how.from_bits); }
  [[nodiscard]] int64_t signed_b() const { return sign_extended(b, how.from_bits); }
  [[nodiscard]] int64_t signed_c() const { return sign_extended(c, how.from_bits); }
  [[nodiscard]] double real(Cell cell) const { return to_double(how.from, cell, how.mode.flush); }
  [[nodiscard]] Cell encode(double value) const { return from_double(how.to, value, how.mode); }
};

struct Never {
  bool operator()(Scalars /*unused*/) const { return false; }
};

// Where `Undefined` holds, the result is undefined. If `Fatal`, so is the behaviour.
template <class Compute, class Undefined, bool Fatal>
void run_lanewise(Subgroup& s, const Instruction& i) {
  const Arithmetic how = i.arithmetic;
  const Cell kept = low_bits(how.to_bits);
  for (uint32_t k = 0; k < i.count; ++k) {
    const std::array slots{i.a + k * i.steps[0], i.b + k * i.steps[1], i.c + k * i.steps[2]};
    const Cell* a = s.at(slots[0]);
    const Cell* b = s.at(slots[1]);
    const Cell* c = s.at(slots[2]);
    Cell* __restrict out = s.at(i.result + k);
    bool any_undefined = false;
    s.each([&](uint32_t lane) {
      const Scalars x{a[lane], b[lane], c[lane], how};
      const bool is_undefined = Undefined{}(x);
      any_undefined |= is_undefined;
      out[lane] = is_undefined ? 0 : static_cast<Cell>(Compute{}(x)) & kept;
    });
    Mask undefined = s.undefined[slots[0]] | s.undefined[slots[1]] | s.undefined[slots[2]];
    if (any_undefined) {
      s.each_slowly([&](uint32_t lane) {
        if (has_lane(undefined, lane) || !Undefined{}(Scalars{a[lane], b[lane], c[lane], how})) return;
        if (Fatal)
          complain(rule::undefined_arithmetic, "it is undefined for operands {:#x} and {:#x}", a[lane], b[lane]);
        undefined |= lane_bit(lane);
      });
    }
    s.mark(i.result + k, undefined);
  }
}

template <class Compute, class Undefined = Never>
constexpr Handler lanewise(Compute /*unused*/, Undefined /*unused*/ = {}) {
  return run_lanewise<Compute, Undefined, false>;
}

template <class Compute, class Forbidden>
constexpr Handler lanewise_unless(Compute /*unused*/, Forbidden /*unused*/) {
  return run_lanewise<Compute, Forbidden, true>;
}

// Emits a handler of this kind for up to three operands. A scalar among them serves every component.
void emit_lanewise(Decoder& decoder, Handler handler, Slot result, const Type& type,
                   std::span<const uint32_t> operands);
// The handler of a core instruction of this kind, or none.
Handler arithmetic_handler(Op op, const Arithmetic& how);
// One step toward zero, as Style::approximate asks.
Cell approximated(Component type, Cell cell);

}  // namespace coopcheck::driver
