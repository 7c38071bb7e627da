#include "reference/driver/engine/bounds/real.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace coopcheck::driver {
namespace {

using R = Real;

R unbounded(R like) { return like.with(NAN); }

R spanning(R like, std::initializer_list<double> values) {
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return unbounded(like);
  return like.with(std::min(values), std::max(values));
}

// Near the ends of the range.
R limited(R x) {
  const Precision& p = *x.precision;
  const double least = power_of_two(p.least_exponent);
  if (p.latitude.flushes && x.low > 0 && x.low < least) x.low = 0;
  if (p.latitude.flushes && x.high < 0 && x.high > -least) x.high = 0;
  if (!(x.size() > p.largest)) return x;
  const auto clamped = [&](double value) { return std::clamp(value, -p.largest, p.largest); };
  if (p.mode.saturate) return x.with(clamped(x.low), clamped(x.high));
  if (p.type == Component::e4m3) return unbounded(x);
  if (x.low == x.high && std::isinf(x.low)) return x;
  return x.with(x.low < -p.largest ? -HUGE_VAL : clamped(x.low), x.high > p.largest ? HUGE_VAL : clamped(x.high));
}

R within_ulps(R x, double ulps) {
  const auto room = [&](double value) { return value == 0 ? 0 : ulps * x.precision->ulp(value); };
  return limited(x.with(x.low - room(x.low), x.high + room(x.high)));
}

R within(R x, double error) { return x.with(x.low - error, x.high + error); }

R increasing(R x, double (*function)(double)) { return x.with(function(x.low), function(x.high)); }

// A formula that names its operand twice is too loose for an interval. One that is monotonic needs only the ends.
R at_ends(R x, R (*formula)(R)) { return hull(formula(x.with(x.low)), formula(x.with(x.high))); }

R absolute(R x) { return x.with(std::max({x.low, -x.high, 0.0}), x.size()); }
R lesser(R a, R b) { return a.with(std::min(a.low, b.low), std::min(a.high, b.high)); }
R greater(R a, R b) { return a.with(std::max(a.low, b.low), std::max(a.high, b.high)); }

R exponential(R x, double (*function)(double)) {
  const Precision& p = *x.precision;
  const auto end = [&](double at) {
    const double value = function(at);
    if (value < p.ulp(0)) return x.with(0, std::isinf(at) ? 0 : power_of_two(p.least_exponent));
    if (value > 2 * p.largest) return x.with(std::isinf(at) ? HUGE_VAL : p.largest, HUGE_VAL);
    return within_ulps(x.with(value), (p.is_half ? 1 : 3) + 2 * std::abs(at));
  };
  return x.is_bounded() ? greater(hull(end(x.low), end(x.high)), x.with(0)) : x;
}
R natural_power(R x) { return exponential(x, std::exp); }

R logarithm(R x, double (*function)(double)) {
  const R result = within_ulps(increasing(x, function), 3);
  return x.low <= 2 && x.high >= 0.5 ? within(result, power_of_two(x.precision->is_half ? -7 : -21)) : result;
}
R natural_logarithm(R x) { return logarithm(x, std::log); }

// Vulkan bounds it only from -π to π. Beyond, coopcheck's policy allows four more steps of the angle.
R sine(R x, double phase) {
  constexpr double pi = std::numbers::pi;
  const auto reaches = [&](double peak) {
    return std::floor((x.high + phase - peak) / (2 * pi)) >= std::ceil((x.low + phase - peak) / (2 * pi));
  };
  R result = spanning(x, {std::sin(x.low + phase), std::sin(x.high + phase)});
  if (!result.is_bounded()) return result;
  if (reaches(pi / 2)) result.high = 1;
  if (reaches(-pi / 2)) result.low = -1;
  return within(result,
                power_of_two(x.precision->is_half ? -7 : -11) + (x.size() > pi ? 4 * x.precision->ulp(x.size()) : 0));
}

R angle(R y, R x) {
  if (x.low <= 0 && y.low <= 0 && y.high >= 0) return unbounded(y);
  using std::atan2;
  const R result =
      spanning(y, {atan2(y.low, x.low), atan2(y.low, x.high), atan2(y.high, x.low), atan2(y.high, x.high)});
  return within_ulps(result, y.precision->is_half ? 5 : 4096);
}

R other_side(R x) { return root(x.with(1) - square(x)); }
R half_sum(R x, double sign) { return (natural_power(x) + x.with(sign) * natural_power(-x)) * x.with(0.5); }
R whole_part(R x) { return increasing(x, std::trunc); }

R fraction(R x) { return std::floor(x.low) == std::floor(x.high) ? x - increasing(x, std::floor) : x.with(0, 1); }

R smooth(R low, R high, R x) {
  const R t = lesser(greater((x - low) / (high - low), x.with(0)), x.with(1));
  return t.is_bounded() && low.high < high.low ? square(t) * (x.with(3) - x.with(2) * t) : unbounded(x);
}

// The exponent of the lowest bit that is set.
int grain_of(double value) {
  if (value == 0 || !std::isfinite(value)) return INT8_MAX;
  int exponent = 0;
  const auto bits = static_cast<uint64_t>(std::ldexp(std::abs(std::frexp(value, &exponent)), 53));
  return std::clamp<int>(exponent - 53 + std::countr_zero(bits), INT8_MIN, INT8_MAX);
}

}  // namespace

// A double need be no more precise than a float, and a relaxed float no more than a half.
Precision::Precision(Component of_type, Latitude allowed, FloatMode of_mode)
    : type(of_type), latitude(allowed), mode(of_mode) {
  const bool is_relaxed = allowed.is_relaxed && type == Component::f32;
  const FloatFormat format = format_of(is_relaxed ? Component::f16 : type);
  fraction_bits = static_cast<int>(format.fraction_bits);
  least_exponent = type == Component::f64 ? -990 : format.least_exponent;
  largest = type == Component::f64 ? std::numeric_limits<double>::max() : decode_float(format, format.largest, false);
  is_half = fraction_bits < 23;
  if (is_relaxed) largest = power_of_two(14);
  if (is_relaxed || type == Component::f64) latitude = {.is_relaxed = is_relaxed, .rearranges = allowed.rearranges};
}

Real real_of(Component type, Cell cell, const Doubt& doubt, const Precision& precision) {
  const double value = to_double(type, cell);
  Real real{value, value, &precision};
  if (doubt.inexact) real = {doubt.low - spreads * doubt.spread, doubt.high + spreads * doubt.spread, &precision};
  if (precision.latitude.is_relaxed) real = rounded(real);
  const double least = power_of_two(type == Component::f64 ? -1022 : format_of(type).least_exponent);
  if (precision.latitude.flushes && real.low > 0 && real.low < least) real.low = 0;
  if (precision.latitude.flushes && real.high < 0 && real.high > -least) real.high = 0;
  real.terms = doubt.magnitude;
  real.grain = doubt.grain;  // NOLINT(*-signed-char-misuse,*-str34-c): it is a number.
  return real;
}

Doubt doubt_of(Component type, Cell cell, Real real) {
  const double value = to_double(type, cell);
  if (!real.is_bounded() || std::isnan(value)) return Doubt::opened(Open::unbounded);
  const bool cancels = real.terms > real.size();
  if (real.low == value && real.high == value && !cancels && real.grain >= grain_of(value)) return {};
  return {.low = std::min(real.low, value),
          .high = std::max(real.high, value),
          .magnitude = cancels ? static_cast<float>(real.terms) : 0,
          .grain = static_cast<int8_t>(real.grain),
          .type = type,
          .inexact = true};
}

// The unrounded value stays in, since a compiler may fuse this operation with the next.
Real rounded(Real x) {
  const Precision& p = *x.precision;
  if (p.latitude.has_fixed_rounding && x.size() <= p.largest) {
    const Real near = x.with(rounded(p.type, x.low, {p.mode.rounding}), rounded(p.type, x.high, {p.mode.rounding}));
    return limited(p.latitude.rearranges ? hull(x, near) : near);
  }
  const double below = p.ulp(x.low);
  const double above = p.ulp(x.high);
  return limited(x.with(std::floor(x.low / below) * below, std::ceil(x.high / above) * above));
}

Real hull(Real a, Real b) {
  return a.is_bounded() && b.is_bounded() ? a.with(std::min(a.low, b.low), std::max(a.high, b.high)) : unbounded(a);
}

Real operator-(Real x) { return {-x.high, -x.low, x.precision, x.terms, x.grain}; }

// Another order of a sum may round at the size of all its terms.
Real operator+(Real a, Real b) {
  const Precision& p = *a.precision;
  const double terms = std::max(a.terms, a.size()) + std::max(b.terms, b.size());
  const Real exact = a.with(a.low + b.low, a.high + b.high);
  Real sum = rounded(exact);
  const double step = p.ulp(terms);
  const auto is_coarse = [&](Real x) {
    return x.low == x.high && std::floor(x.low / step) * step == x.low && x.grain >= grain_of(step);
  };
  const auto is_zero = [](Real x) { return x.size() == 0 && x.terms == 0; };
  if (!std::isfinite(terms)) return sum;
  if (!(is_coarse(a) && is_coarse(b)) && !is_zero(a) && !is_zero(b)) {
    // Even the double above has rounded.
    const Real reordered = within(exact, step / 2);
    // A sum that needs no rounding in this order does in another.
    const Real reach = sum.low == sum.high ? rounded(reordered) : reordered;
    sum = p.latitude.rearranges ? hull(sum, reach) : rounded(within(exact, terms * 0x1p-52));
  }
  if (p.latitude.rearranges) {
    sum.terms = terms;
    if (sum.low == sum.high) sum.grain = std::min({a.grain, b.grain, grain_of(a.low), grain_of(b.low)});
  }
  return sum;
}

Real operator-(Real a, Real b) { return a + -b; }

Real operator*(Real a, Real b) {
  return rounded(spanning(a, {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}));
}

// As a product with the reciprocal, it has that one's 2.5 steps, each worth up to two of its own, and one more.
Real operator/(Real a, Real b) {
  const Precision& p = *a.precision;
  const bool avoids_zero = b.low > 0 || b.high < 0;
  if (!avoids_zero) return unbounded(a);
  Real exact = spanning(a, {a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
  // The reciprocal of so large a number may be flushed.
  if (b.size() > power_of_two(-p.least_exponent)) exact = hull(exact, a.with(0));
  return within_ulps(exact, p.latitude.rearranges ? 6 : 2.5);
}

Real square(Real x) { return absolute(x) * absolute(x); }

Real inverse_root(Real x) {
  return x.low > 0 ? within_ulps(x.with(1 / std::sqrt(x.high), 1 / std::sqrt(x.low)), 2) : unbounded(x);
}

// The reciprocal of the above.
Real root(Real x) { return within_ulps(increasing(x, std::sqrt), 2 * 2 + 2.5); }

RealRule real_rule(Op op) {
  switch (op) {
    case Op::OpFNegate: return [](R x, R, R) { return -x; };
    case Op::OpGroupNonUniformFAdd:
    case Op::OpFAdd: return [](R x, R y, R) { return x + y; };
    case Op::OpFSub: return [](R x, R y, R) { return x - y; };
    case Op::OpGroupNonUniformFMul:
    case Op::OpVectorTimesScalar:
    case Op::OpMatrixTimesScalar:
    case Op::OpFMul: return [](R x, R y, R) { return x * y; };
    case Op::OpFDiv: return [](R x, R y, R) { return x / y; };
    case Op::OpFRem: return [](R x, R y, R) { return x - y * whole_part(x / y); };
    case Op::OpFMod: return [](R x, R y, R) { return x - y * increasing(x / y, std::floor); };
    case Op::OpAtomicFMinEXT:
    case Op::OpGroupNonUniformFMin: return real_rule(Glsl::f_min);
    case Op::OpAtomicFMaxEXT:
    case Op::OpGroupNonUniformFMax: return real_rule(Glsl::f_max);
    case Op::OpCooperativeMatrixTransposeNV:
    case Op::OpFConvert: return [](R x, R, R) { return rounded(x); };
    case Op::OpQuantizeToF16:
      return [](R x, R, R) {
        static const Precision half(Component::f16, {});
        const R result = rounded({x.low, x.high, &half});
        return x.with(result.low, result.high);
      };
    default: return nullptr;
  }
}

RealRule real_rule(Glsl name) {
  constexpr double pi = std::numbers::pi;
  switch (name) {
    case Glsl::round: return [](R x, R, R) { return x.with(std::ceil(x.low - 0.5), std::floor(x.high + 0.5)); };
    case Glsl::round_even: return [](R x, R, R) { return increasing(x, std::nearbyint); };
    case Glsl::trunc: return [](R x, R, R) { return whole_part(x); };
    case Glsl::floor: return [](R x, R, R) { return increasing(x, std::floor); };
    case Glsl::ceil: return [](R x, R, R) { return increasing(x, std::ceil); };
    case Glsl::fract: return [](R x, R, R) { return fraction(x); };
    case Glsl::modf:
    case Glsl::modf_struct: return [](R x, R, R) { return x - whole_part(x); };
    case Glsl::f_abs: return [](R x, R, R) { return absolute(x); };
    case Glsl::f_sign:
      return [](R x, R, R) { return increasing(x, [](double v) { return v == 0 ? 0 : std::copysign(1.0, v); }); };
    case Glsl::radians: return [](R x, R, R) { return x * rounded(x.with(pi / 180)); };
    case Glsl::degrees: return [](R x, R, R) { return x * rounded(x.with(180 / pi)); };
    case Glsl::sin: return [](R x, R, R) { return sine(x, 0); };
    case Glsl::cos: return [](R x, R, R) { return sine(x, pi / 2); };
    case Glsl::tan: return [](R x, R, R) { return sine(x, 0) / sine(x, pi / 2); };
    case Glsl::asin: return [](R x, R, R) { return angle(x, other_side(x)); };
    case Glsl::acos: return [](R x, R, R) { return angle(other_side(x), x); };
    case Glsl::atan: return [](R x, R, R) { return angle(x, x.with(1)); };
    case Glsl::atan2: return [](R y, R x, R) { return angle(y, x); };
    case Glsl::sinh: return [](R x, R, R) { return half_sum(x, -1); };
    case Glsl::cosh: return [](R x, R, R) { return at_ends(absolute(x), [](R v) { return half_sum(v, 1); }); };
    case Glsl::tanh: return [](R x, R, R) { return at_ends(x, [](R v) { return half_sum(v, -1) / half_sum(v, 1); }); };
    case Glsl::asinh:
      return
          [](R x, R, R) { return at_ends(x, [](R v) { return natural_logarithm(v + root(square(v) + v.with(1))); }); };
    case Glsl::acosh: return [](R x, R, R) { return natural_logarithm(x + root(square(x) - x.with(1))); };
    case Glsl::atanh:
      return [](R x, R, R) { return natural_logarithm((x.with(1) + x) / (x.with(1) - x)) * x.with(0.5); };
    case Glsl::pow: return [](R x, R y, R) { return exponential(y * logarithm(x, std::log2), std::exp2); };
    case Glsl::exp: return [](R x, R, R) { return natural_power(x); };
    case Glsl::exp2: return [](R x, R, R) { return exponential(x, std::exp2); };
    case Glsl::log: return [](R x, R, R) { return natural_logarithm(x); };
    case Glsl::log2: return [](R x, R, R) { return logarithm(x, std::log2); };
    case Glsl::sqrt: return [](R x, R, R) { return root(x); };
    case Glsl::inverse_sqrt: return [](R x, R, R) { return inverse_root(x); };
    case Glsl::f_min:
    case Glsl::n_min: return [](R x, R y, R) { return lesser(x, y); };
    case Glsl::f_max:
    case Glsl::n_max: return [](R x, R y, R) { return greater(x, y); };
    case Glsl::f_clamp:
    case Glsl::n_clamp:
      return [](R x, R low, R high) { return hull(lesser(greater(x, low), high), greater(lesser(x, high), low)); };
    case Glsl::f_mix: return [](R x, R y, R a) { return hull(x * (x.with(1) - a) + y * a, x + (y - x) * a); };
    case Glsl::step:
      return [](R edge, R x, R) { return x.with(x.low >= edge.high ? 1 : 0, x.high >= edge.low ? 1 : 0); };
    case Glsl::smooth_step: return smooth;
    case Glsl::fma: return [](R x, R y, R z) { return x * y + z; };
    case Glsl::pack_half_2x16:
    case Glsl::unpack_half_2x16: return real_rule(Op::OpFConvert);
    default: return nullptr;
  }
}

}  // namespace coopcheck::driver
