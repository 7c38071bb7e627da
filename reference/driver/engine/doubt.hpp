#pragma once

#include "reference/driver/engine/number.hpp"

namespace coopcheck::driver {

// Why a value has no bound.
enum class Open : uint8_t {
  no,
  unbounded,  // It may overflow, or leave a function's domain.
  branch,     // It depends on a branch or an index that rounding decides.
  atomics,    // It depends on their order.
  undefined,
};

// What a correct driver may have in place of a value that the interpreter computed. The default is an exact value.
struct Doubt {
  // Of a float, its bounds. Of an integer, the least and the most that may be added to it, with wrapping.
  double low = 0;
  double high = 0;
  float spread = 0;      // The root of the summed squares of further errors, which are independent.
  float magnitude = 0;   // Of a sum, that of its terms' sizes: a compiler may add them in any order.
  uint32_t packing = 0;  // If not 0, its bits hold several values, or a float. See bounds/fields.hpp.
  // Of a sum, the exponent of the lowest bit of any term, since another order rounds where that is too fine.
  int8_t grain = INT8_MAX;
  Component type{};
  Open open = Open::no;
  bool inexact = false;

  static Doubt opened(Open why) { return {.open = why, .inexact = true}; }
};

inline constexpr Doubt no_doubt;

}  // namespace coopcheck::driver
