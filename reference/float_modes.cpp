#include "reference/float_modes.hpp"

#include <algorithm>
#include <cmath>

#include "framework/model/number_format.hpp"
#include "reference/interval.hpp"

namespace coopcheck {
namespace {

// An interval cannot tell the two zeros apart. With this one, only the alternative passes.
constexpr Interval no_value{1, 0};

Interval allowed_under(std::span<const FloatControl> modes, Component type, double exact) {
  const auto has = [&](FloatControl mode) { return std::ranges::count(modes, mode) > 0; };
  if (std::isnan(exact)) return point(exact);
  if (exact == 0) return has(FloatControl::special_values) ? no_value : point(0);
  const bool is_subnormal = std::abs(exact) < smallest_normal(type);
  if (is_subnormal && has(FloatControl::denorm_flush)) return point(0);
  Interval result{rounded(type, exact, Rounding::down), rounded(type, exact, Rounding::up)};
  if (is_float8(type)) {
    // No mode concerns these, and what is out of their range never stays finite.
    if (std::abs(exact) >= 2 * largest(type)) result = point(rounded(type, exact));
  } else if (has(FloatControl::round_to_even)) {
    result = point(rounded(type, exact));
  } else if (has(FloatControl::round_to_zero)) {
    result = point(exact > 0 ? result.low : result.high);
  }
  return is_subnormal && !has(FloatControl::denorm_preserve) ? hull(result, point(0)) : result;
}

}  // namespace

Expected rounded_under(std::span<const FloatControl> modes, Component type, const Reals& exact) {
  Expected expected{.allowed = map_grid(exact, [&](double x) { return allowed_under(modes, type, x); })};
  expected.ideal = encode(type, tabulate(exact.rows, exact.columns, [&](uint32_t i, uint32_t j) {
                            const Interval allowed = expected.allowed(i, j);
                            const double nearest = rounded(type, exact(i, j));
                            return allowed == no_value || allowed.contains(nearest) ? nearest : allowed.low;
                          }));
  expected.alternative = expected.ideal.bits;
  return expected;
}

}  // namespace coopcheck
