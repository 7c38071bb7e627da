#include "framework/model/number_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

struct FloatFormat {
  unsigned exponent_bits;
  unsigned fraction_bits;
  bool has_infinity = true;  // e4m3 spends its top exponent on numbers, and keeps one pattern for NaN.

  [[nodiscard]] int min_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  [[nodiscard]] uint64_t sign_bit() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
  [[nodiscard]] uint64_t nan() const { return sign_bit() - 1; }
  [[nodiscard]] uint64_t first_non_finite() const {
    return has_infinity ? sign_bit() - (uint64_t{1} << fraction_bits) : nan();
  }
  [[nodiscard]] int exponent_of(double magnitude) const {
    return magnitude == 0 ? min_exponent() : std::max(std::ilogb(magnitude), min_exponent());
  }
};

template <unsigned exponent_bits, unsigned fraction_bits, bool has_infinity = true>
constexpr FloatFormat float_format{exponent_bits, fraction_bits, has_infinity};

// By reference: it is asked for each element, and building one each time is slow.
const FloatFormat& format_of(Component type) {
  switch (type) {
    case Component::f16: return float_format<5, 10>;
    case Component::f32: return float_format<8, 23>;
    case Component::f64: return float_format<11, 52>;
    case Component::bf16: return float_format<8, 7>;
    case Component::e4m3: return float_format<4, 3, false>;
    case Component::e5m2: return float_format<5, 2>;
    default: throw SuiteError(fmt::format("{} is not a float type", name_of(type)));
  }
}

double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52U); }

double decode_float(const FloatFormat& format, uint64_t bits) {
  const uint64_t pattern = bits & (format.sign_bit() - 1);
  const double sign = (bits & format.sign_bit()) != 0 ? -1 : 1;
  if (pattern >= format.first_non_finite()) {
    const bool infinite = format.has_infinity && pattern == format.first_non_finite();
    return infinite ? sign * std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  }
  // Subnormals share the lowest normal exponent; in the others, one step of the exponent field is the leading one.
  const uint64_t steps = std::max<uint64_t>(pattern >> format.fraction_bits, 1) - 1;
  const uint64_t significand = pattern - (steps << format.fraction_bits);
  const int exponent = format.min_exponent() + static_cast<int>(steps) - static_cast<int>(format.fraction_bits);
  return sign * static_cast<double>(significand) * power_of_two(exponent);
}

uint64_t encode_float(const FloatFormat& format, double value, Rounding rounding) {
  if (std::isnan(value)) return format.nan();
  const uint64_t sign = std::signbit(value) ? format.sign_bit() : 0;
  if (std::isinf(value)) return sign | format.first_non_finite();

  const int exponent = format.exponent_of(std::abs(value));
  const double scaled = std::abs(value) * power_of_two(static_cast<int>(format.fraction_bits) - exponent);
  auto significand = static_cast<uint64_t>(scaled);
  const double rest = scaled - static_cast<double>(significand);
  const bool nearest = rounding == Rounding::nearest_even;
  const bool outward = (rounding == Rounding::up) == (sign == 0);
  if (nearest ? rest > 0.5 || (rest == 0.5 && significand % 2 == 1) : outward && rest > 0) ++significand;

  const auto steps = static_cast<uint64_t>(exponent - format.min_exponent());
  const uint64_t pattern = (steps << format.fraction_bits) + significand;
  const uint64_t limit = nearest || outward ? format.first_non_finite() : format.first_non_finite() - 1;
  return sign | std::min(pattern, limit);
}

}  // namespace

int fraction_bits(Component type) { return static_cast<int>(format_of(type).fraction_bits); }

double smallest_normal(Component type) { return power_of_two(format_of(type).min_exponent()); }

double ulp(Component type, double value) {
  return std::ldexp(1.0, format_of(type).exponent_of(std::abs(value)) - fraction_bits(type));
}

double structure_limit(Component accumulator) {
  switch (accumulator) {
    case Component::f32:
    case Component::f64: return 2048;
    case Component::f16: return 256;
    case Component::bf16: return 32;
    // An fp8 accumulator has no bits to spare: this is the range in which it holds every whole number.
    default: return std::ldexp(2.0, fraction_bits(accumulator));
  }
}

double largest(Component type) {
  if (is_float(type)) return decode(type, format_of(type).first_non_finite() - 1);
  const double end = power_of_two(static_cast<int>(bits_of(type)) - (is_signed_integer(type) ? 1 : 0));
  return std::floor(std::nextafter(end, 0.0));
}

double lowest(Component type) {
  if (is_float(type)) return -largest(type);
  return is_signed_integer(type) ? -power_of_two(static_cast<int>(bits_of(type)) - 1) : 0;
}

uint64_t bit_mask(Component type) { return ~uint64_t{0} >> (64 - bits_of(type)); }

int64_t integer_value(Component type, uint64_t bits) {
  const bool negative = is_signed_integer(type) && ((bits >> (bits_of(type) - 1)) & 1U) != 0;
  return static_cast<int64_t>(negative ? bits | ~bit_mask(type) : bits);
}

double decode(Component type, uint64_t bits) {
  if (type == Component::f64) return std::bit_cast<double>(bits);
  if (is_float(type)) return decode_float(format_of(type), bits);
  return is_signed_integer(type) ? static_cast<double>(integer_value(type, bits)) : static_cast<double>(bits);
}

uint64_t encode(Component type, double value, Rounding rounding) {
  if (type == Component::f64) return std::bit_cast<uint64_t>(value);
  if (is_float(type)) return encode_float(format_of(type), value, rounding);
  if (value != std::trunc(value) || value < -0x1p63 || value >= 0x1p64) {
    throw SuiteError(fmt::format("{} is not a value for {}", value, name_of(type)));
  }
  const uint64_t bits = value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
  return bits & bit_mask(type);
}

Reals decode(const Matrix& matrix) {
  return map_grid(matrix.bits, [&](uint64_t bits) { return decode(matrix.type, bits); });
}

Matrix encode(Component type, const Reals& values) {
  return {type, map_grid(values, [&](double value) { return encode(type, value); })};
}

std::string show(Component type, uint64_t bits) {
  const std::string hex = fmt::format("0x{:0{}x}", bits, 2 * bytes_of(type));
  if (is_float(type)) return fmt::format("{:.9g} ({})", decode(type, bits), hex);
  if (is_signed_integer(type)) return fmt::format("{} ({})", integer_value(type, bits), hex);
  return fmt::format("{} ({})", bits, hex);
}

}  // namespace coopcheck
