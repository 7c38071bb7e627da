#pragma once

#include <cstdint>
#include <string>

#include "framework/model/grid.hpp"

namespace coopcheck {

enum class Rounding : uint8_t { nearest_even, down, up };

// Float types only.
int fraction_bits(Component type);
double smallest_normal(Component type);
// The gap between `value` and the next number of greater magnitude.
double ulp(Component type, double value);
// The largest |c| + Σ|a·b|, in units, that a structure case may give an accumulator.
double structure_limit(Component accumulator);

// The finite range. Beyond 2^53, an integer limit is rounded toward zero.
double largest(Component type);
double lowest(Component type);

uint64_t bit_mask(Component type);
// An integer's value, extended by its type's signedness. A u64 beyond 2^63 comes out negative.
int64_t integer_value(Component type, uint64_t bits);

// Exact, but for integers beyond 2^53.
double decode(Component type, uint64_t bits);
// A float that overflows becomes infinity (in e4m3, NaN). An integer type needs a whole number, and wraps it.
uint64_t encode(Component type, double value, Rounding rounding = Rounding::nearest_even);
inline double rounded(Component type, double value, Rounding rounding = Rounding::nearest_even) {
  return decode(type, encode(type, value, rounding));
}

Reals decode(const Matrix& matrix);
Matrix encode(Component type, const Reals& values);

// "25 (0x4e40)".
std::string show(Component type, uint64_t bits);

}  // namespace coopcheck
