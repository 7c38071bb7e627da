#pragma once

// Intervals that hold every result that Vulkan's table of precision allows.

#include "reference/driver/engine/instructions/glsl_std_450.hpp"
#include "reference/driver/engine/program.hpp"

namespace coopcheck::driver {

// A bound reaches so many times a Doubt's spread. One unit of that is a whole step, or 2.4 standard deviations of the
// difference between two roundings.
inline constexpr double spreads = 3;

struct Precision {
  Precision(Component of_type, Latitude allowed, FloatMode of_mode = {});

  [[nodiscard]] double ulp(double value) const {
    return power_of_two(std::max(exponent_of(value), least_exponent) - fraction_bits);
  }

  Component type;
  Latitude latitude;
  FloatMode mode;
  int fraction_bits;
  int least_exponent;
  double largest;
  bool is_half;  // The table's second column holds for it.
};

struct Real {
  double low;  // NaN if there is no bound.
  double high;
  const Precision* precision;
  double terms = 0;      // As Doubt::magnitude.
  int grain = INT8_MAX;  // As Doubt::grain.

  [[nodiscard]] bool is_bounded() const { return low <= high; }
  [[nodiscard]] double size() const { return std::max(-low, high); }
  [[nodiscard]] Real with(double least, double most) const { return {least, most, precision}; }
  [[nodiscard]] Real with(double value) const { return with(value, value); }
};

// An operand, as an operation of this precision may see it. The doubt is not open.
Real real_of(Component type, Cell cell, const Doubt& doubt, const Precision& precision);
Doubt doubt_of(Component type, Cell cell, Real real);

// Correctly rounded, flushed or overflowed.
Real rounded(Real x);
Real hull(Real a, Real b);
Real operator-(Real x);
Real operator+(Real a, Real b);
Real operator-(Real a, Real b);
Real operator*(Real a, Real b);
Real operator/(Real a, Real b);
Real square(Real x);
Real root(Real x);
Real inverse_root(Real x);

using RealRule = Real (*)(Real, Real, Real);
// Null if there is none.
RealRule real_rule(Op op);
RealRule real_rule(Glsl name);

}  // namespace coopcheck::driver
