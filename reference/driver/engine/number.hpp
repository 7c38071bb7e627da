#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "framework/model/device/component.hpp"

// The driver's own number formats.
namespace coopcheck::driver {

// The bits of one scalar, extended with zeros.
using Cell = uint64_t;

constexpr Cell low_bits(uint32_t count) { return count >= 64 ? ~Cell{0} : (Cell{1} << count) - 1; }
constexpr int64_t sign_extended(Cell cell, uint32_t bits) {
  return static_cast<int64_t>(cell << (64 - bits)) >> (64 - bits);
}

enum class Rounding : uint8_t { nearest_even, toward_zero, farthest };

// How an operation treats floating-point numbers.
struct FloatMode {
  Rounding rounding = Rounding::nearest_even;
  bool flush = false;         // Subnormal operands and results become zero, except those of 8 bits.
  bool saturate = false;      // What is out of range becomes the largest finite number.
  bool stays_finite = false;  // So does a finite result, as IEEE's rounding toward zero demands.

  bool operator==(const FloatMode&) const = default;
};

// A binary format narrower than double. The codes leave out the sign.
struct FloatFormat {
  uint32_t bits;
  uint32_t fraction_bits;
  int least_exponent;  // Of a normal number.
  Cell largest;
  Cell overflow;  // Infinity, or NaN where there is none.
  Cell nan;
};

constexpr FloatFormat format_of(Component type) {
  switch (type) {
    case Component::f16: return {16, 10, -14, 0x7bff, 0x7c00, 0x7e00};
    case Component::bf16: return {16, 7, -126, 0x7f7f, 0x7f80, 0x7fc0};
    case Component::e4m3: return {8, 3, -6, 0x7e, 0x7f, 0x7f};
    case Component::e5m2: return {8, 2, -14, 0x7b, 0x7c, 0x7e};
    default: return {32, 23, -126, 0x7f7fffff, 0x7f800000, 0x7fc00000};
  }
}

inline double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<Cell>(exponent + 1023) << 52U); }
// Zero has the least exponent of all.
inline int exponent_of(double value) { return static_cast<int>(std::bit_cast<Cell>(value) >> 52U & 0x7ffU) - 1023; }

[[gnu::always_inline]] inline double decode_float(const FloatFormat& format, Cell cell, bool flush) {
  const Cell code = cell & low_bits(format.bits - 1);
  const Cell sign = (cell >> (format.bits - 1)) << 63U;
  double magnitude = 0;
  if (code > format.largest) {
    const bool infinite = code == format.overflow && code != format.nan;
    magnitude = infinite ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  } else if (code >> format.fraction_bits != 0) {
    magnitude = std::bit_cast<double>((code << (52 - format.fraction_bits)) +
                                      (static_cast<Cell>(1022 + format.least_exponent) << 52U));
  } else if (!flush || format.bits == 8) {
    magnitude = static_cast<int>(code) * power_of_two(format.least_exponent - static_cast<int>(format.fraction_bits));
  }
  return std::bit_cast<double>(std::bit_cast<Cell>(magnitude) | sign);
}

[[gnu::always_inline]] inline Cell encode_float(const FloatFormat& format, double value, FloatMode mode) {
  const Cell sign = std::bit_cast<Cell>(value) >> 63U << (format.bits - 1);
  if (value == 0) return sign;
  // No rule fixes the payload, so it varies with the rounding.
  if (std::isnan(value)) return sign | format.nan | static_cast<Cell>(mode.rounding != Rounding::nearest_even);
  const int exponent = exponent_of(value);
  const Cell significand = (std::bit_cast<Cell>(value) & low_bits(52)) | Cell{1} << 52U;
  const uint32_t dropped = std::min(63U, 52 - format.fraction_bits + std::max(0, format.least_exponent - exponent));
  const Cell rest = significand & low_bits(dropped);
  Cell code = (static_cast<Cell>(std::max(0, exponent - format.least_exponent)) << format.fraction_bits) +
              (significand >> dropped);
  const bool upper_is_nearest = rest + (code & 1U) > Cell{1} << (dropped - 1);
  // Where the range ends does not depend on the rounding.
  if (mode.rounding == Rounding::nearest_even || code >= format.largest) {
    code += static_cast<Cell>(upper_is_nearest);
  } else if (mode.rounding == Rounding::farthest) {
    code += static_cast<Cell>(rest != 0 && !upper_is_nearest);
  }
  if (code > format.largest)
    code = mode.saturate || (mode.stays_finite && std::isfinite(value)) ? format.largest : format.overflow;
  if (mode.flush && format.bits != 8 && code >> format.fraction_bits == 0) code = 0;
  return sign | code;
}

double to_double(Component type, Cell cell, bool flush = false);
// f64 is always the double itself.
Cell from_double(Component type, double value, FloatMode mode = {});
inline double rounded(Component type, double value, FloatMode mode = {}) {
  return to_double(type, from_double(type, value, mode));
}

}  // namespace coopcheck::driver
