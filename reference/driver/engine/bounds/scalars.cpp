// Operations that take or give a float.

#include "reference/driver/engine/bounds/scalars.hpp"

#include <cmath>

namespace coopcheck::driver {
namespace {

bool is_comparison(Op op) { return op >= Op::OpFOrdEqual && op <= Op::OpFUnordGreaterThanEqual; }

// Ordered and unordered comparisons alternate.
bool is_decided(Op op, Real a, Real b) {
  if (a.high < b.low || b.high < a.low || (a.low == a.high && b.low == b.high)) return true;
  switch (static_cast<Op>(static_cast<uint32_t>(op) & ~1U)) {
    case Op::OpFOrdLessThan:
    case Op::OpFOrdGreaterThanEqual: return a.low >= b.high;
    case Op::OpFOrdGreaterThan:
    case Op::OpFOrdLessThanEqual: return a.high <= b.low;
    default: return false;
  }
}

double largest_of(Component type) {
  return static_cast<double>(low_bits(bits_of(type) - (is_signed_integer(type) ? 1 : 0)));
}

Doubt integer_part(Real x, Cell result, uint32_t bits, bool is_signed) {
  const double limit = power_of_two(static_cast<int>(bits) - (is_signed ? 1 : 0));
  if (std::trunc(x.low) < (is_signed ? -limit : 0) || x.high >= limit) return Doubt::opened(Open::unbounded);
  return doubt_within({std::trunc(x.low), std::trunc(x.high)}, result, bits, is_signed);
}

}  // namespace

ScalarRule::ScalarRule(const Instruction& instruction, Packings& packings)
    : i_(&instruction),
      packings_(&packings),
      precision_(is_float(instruction.arithmetic.to) ? instruction.arithmetic.to : instruction.arithmetic.from,
                 instruction.latitude, instruction.arithmetic.mode),
      real_(instruction.op == Op::OpExtInst ? real_rule(static_cast<Glsl>(instruction.function))
                                            : real_rule(instruction.op)) {
  const auto name = static_cast<Glsl>(instruction.function);
  if ((name == Glsl::modf || name == Glsl::modf_struct) && instruction.literal == 1) real_ = real_rule(Glsl::trunc);
  // The float controls concern arithmetic and conversions, and not these.
  if (instruction.op == Op::OpExtInst) precision_.latitude.has_fixed_rounding = false;
}

Doubt ScalarRule::operator()(const Scalar& a, const Scalar& b, const Scalar& c, Cell result) const {
  const Arithmetic& how = i_->arithmetic;
  const bool only_moves =
      i_->op == Op::OpCooperativeMatrixConvertUseEXT || i_->op == Op::OpCooperativeMatrixTransposeNV;
  if (only_moves && how.from == how.to) return a.doubt;
  if (is_integer(how.from))
    return is_float(how.to) ? from_integer(a, result) : integer_rule(*i_, *packings_, a, b, c, result);
  for (const Scalar* operand : {&a, &b, &c}) {
    if (operand->doubt.open != Open::no) return operand->doubt;
  }
  return from_floats(a, b, c, result);
}

Doubt ScalarRule::from_floats(const Scalar& a, const Scalar& b, const Scalar& c, Cell result) const {
  const Arithmetic& how = i_->arithmetic;
  const auto real = [&](const Scalar& x) { return real_of(how.from, x.cell, x.doubt, precision_); };
  const auto name = static_cast<Glsl>(i_->function);
  const Real x = real(a);
  const Real y = name == Glsl::ldexp || i_->b == 0 ? x : real(b);
  const Real z = i_->c == 0 ? x : real(c);
  if (!std::ranges::all_of(std::array{x, y, z}, &Real::is_bounded)) return Doubt::opened(Open::unbounded);
  if (real_ != nullptr) return doubt_of(how.to, result, real_(x, y, z));
  if (is_comparison(i_->op)) return is_decided(i_->op, x, y) ? Doubt{} : Doubt::opened(Open::branch);
  if (i_->op == Op::OpIsNan || i_->op == Op::OpIsInf)
    return std::isfinite(x.size()) || x.low == x.high ? Doubt{} : Doubt::opened(Open::unbounded);
  if (i_->op == Op::OpConvertFToS || i_->op == Op::OpConvertFToU)
    return integer_part(x, result, how.to_bits, i_->op == Op::OpConvertFToS);
  if (name >= Glsl::pack_snorm_4x8 && name <= Glsl::pack_unorm_2x16) {
    const Real clamped = real_rule(Glsl::f_clamp)(x, x.with(is_signed_integer(how.to) ? -1 : 0), x.with(1));
    const Real code = real_rule(Glsl::round)(clamped * x.with(largest_of(how.to)), x, x);
    return doubt_within({code.low, code.high}, result, how.to_bits, is_signed_integer(how.to));
  }
  if (name == Glsl::ldexp && !b.doubt.inexact) {
    const auto exponent = static_cast<int32_t>(b.cell);
    return doubt_of(how.to, result, rounded(x.with(std::ldexp(x.low, exponent), std::ldexp(x.high, exponent))));
  }
  if (name == Glsl::frexp || name == Glsl::frexp_struct) {
    std::array<int, 2> exponents{};
    const Real significand = x.with(std::frexp(x.low, exponents.data()), std::frexp(x.high, &exponents[1]));
    if (exponents[0] == exponents[1] && (x.low == x.high || x.low * x.high > 0))
      return is_float(how.to) ? doubt_of(how.to, result, significand) : Doubt{};
  }
  return Doubt::opened(Open::branch);
}

Doubt ScalarRule::from_integer(const Scalar& a, Cell result) const {
  const bool unpacks = i_->op == Op::OpExtInst;
  const std::optional<Span> span =
      packings_->span_of(a, unpacks ? is_signed_integer(a.type) : i_->op == Op::OpConvertSToF);
  if (!span) return Doubt::opened(std::max(packings_->unpacked(a).open, Open::branch));
  Real x{span->low, span->high, &precision_};
  // A double cannot hold it.
  if (x.size() > 0x1p53) x = x.with(std::nextafter(x.low, -HUGE_VAL), std::nextafter(x.high, HUGE_VAL));
  return doubt_of(i_->arithmetic.to, result, unpacks ? x / x.with(largest_of(a.type)) : rounded(x));
}

Doubt either(const Packings& packings, const Scalar& a, const Scalar& b) {
  if (a.doubt.open != Open::no || b.doubt.open != Open::no) return a.doubt.open != Open::no ? a.doubt : b.doubt;
  if (is_float(a.type)) {
    const Precision precision(a.type, {.flushes = false});
    return doubt_of(a.type, a.cell,
                    hull(real_of(a.type, a.cell, a.doubt, precision), real_of(a.type, b.cell, b.doubt, precision)));
  }
  if (a.cell == b.cell && a.doubt.packing != 0 && a.doubt.packing == b.doubt.packing) return a.doubt;
  const Doubt one = packings.unpacked(a);
  const Doubt other = packings.unpacked(b);
  if (one.open != Open::no || other.open != Open::no) return Doubt::opened(Open::branch);
  const auto apart = static_cast<double>(sign_extended(b.cell - a.cell, bits_of(a.type)));
  return integer_doubt(std::min(one.low, other.low + apart), std::max(one.high, other.high + apart), bits_of(a.type));
}

}  // namespace coopcheck::driver
