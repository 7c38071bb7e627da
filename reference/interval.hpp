#pragma once

#include "framework/model/expected.hpp"

// Interval arithmetic for chains of float operations. The operators work on real numbers; a step that a device
// performs is an operator followed by `rounded_either_way`.
namespace coopcheck {

inline Interval point(double value) { return {value, value}; }
Bounds points(const Reals& values);

inline double middle(Interval x) { return x.low + ((x.high - x.low) / 2); }
inline double radius(Interval x) { return (x.high - x.low) / 2; }
double magnitude(Interval x);
Interval hull(Interval x, Interval y);
inline Interval widened(Interval x, double by) { return {x.low - by, x.high + by}; }

inline Interval operator-(Interval x) { return {-x.high, -x.low}; }
inline Interval operator+(Interval x, Interval y) { return {x.low + y.low, x.high + y.high}; }
inline Interval operator-(Interval x, Interval y) { return x + -y; }
Interval operator*(Interval x, Interval y);
// The divisor must exclude zero.
Interval operator/(Interval x, Interval y);

// What a correctly rounded operation may give: either neighbour, and zero for a subnormal. Vulkan promises f64
// operations only the precision of f32. Throws SuiteError if the result may overflow.
Interval rounded_either_way(Component type, Interval exact);
// What OpFDiv may give: within 2.5 ULP.
Interval divided(Component type, Interval dividend, Interval divisor);
// What exp2 may give in f32: within 3 + 2·|x| ULP, even at integers.
Interval exp2_f32(Interval x);

Expected exactly(Matrix matrix);
// Bounds that the specification sets.
Expected within(Component type, Bounds allowed);

}  // namespace coopcheck
