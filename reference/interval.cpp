#include "reference/interval.hpp"

#include <algorithm>
#include <cmath>

#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"
#include "reference/precision.hpp"

namespace coopcheck {
namespace {

Interval with_flushing(Component type, Interval x) {
  const double normal = smallest_normal(type);
  return x.low < normal && x.high > -normal ? hull(x, point(0)) : x;
}

Interval span_of(std::initializer_list<double> values) { return {std::min(values), std::max(values)}; }

}  // namespace

Bounds points(const Reals& values) { return map_grid(values, point); }

double magnitude(Interval x) { return std::max(std::abs(x.low), std::abs(x.high)); }

Interval hull(Interval x, Interval y) { return {std::min(x.low, y.low), std::max(x.high, y.high)}; }

Interval operator*(Interval x, Interval y) {
  return span_of({x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high});
}

Interval operator/(Interval x, Interval y) {
  if (y.contains(0)) throw SuiteError("the case may divide by zero");
  return span_of({x.low / y.low, x.low / y.high, x.high / y.low, x.high / y.high});
}

Interval rounded_either_way(Component type, Interval exact) {
  type = promised_precision(type);
  if (!(magnitude(exact) <= largest(type))) throw SuiteError("the case's data overflows " + std::string(name_of(type)));
  return with_flushing(type, {rounded(type, exact.low, Rounding::down), rounded(type, exact.high, Rounding::up)});
}

Interval divided(Component type, Interval dividend, Interval divisor) {
  type = promised_precision(type);
  const Interval exact = dividend / divisor;
  return with_flushing(type, widened(exact, 2.5 * ulp(type, magnitude(exact))));
}

Interval exp2_f32(Interval x) {
  const auto at = [](double exponent) {
    const double exact = std::exp2(exponent);
    return widened(point(exact), (3 + (2 * std::abs(exponent))) * ulp(Component::f32, exact));
  };
  return with_flushing(Component::f32, hull(at(x.low), at(x.high)));
}

Expected exactly(Matrix matrix) { return {.ideal = std::move(matrix)}; }

Expected within(Component type, Bounds allowed) {
  Matrix ideal = encode(type, map_grid(allowed, middle));
  return {.ideal = std::move(ideal), .allowed = std::move(allowed)};
}

}  // namespace coopcheck
