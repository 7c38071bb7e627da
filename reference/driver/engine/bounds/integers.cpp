// Operations on integers that came from floats, or that hold them.

#include <algorithm>
#include <cmath>

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/bounds/scalars.hpp"

namespace coopcheck::driver {
namespace {

void append(Fields& fields, const Fields& more) { fields.insert(fields.end(), more.begin(), more.end()); }

Fields masked(const Fields& fields, Cell cell, Cell mask) {
  Fields kept;
  while (mask != 0) {
    const auto first = static_cast<uint32_t>(std::countr_zero(mask));
    const auto bits = static_cast<uint32_t>(std::countr_one(mask >> first));
    append(kept, cut(fields, cell, first, bits, first));
    mask &= ~(low_bits(bits) << first);
  }
  return kept;
}

// For `or` and `xor`, which keep a field only where the other operand has zeros.
std::optional<Fields> overlaid(const Packings& packings, const Scalar& a, const Scalar& b) {
  Fields all;
  Cell taken = 0;
  for (const auto& [own, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (Field field : packings.fields_of(*own)) {
      field = narrowed(field, own->cell);
      if ((field.mask() & taken) != 0) return std::nullopt;
      taken |= field.mask();
      if ((field.mask() & other->cell) != 0) field.doubt = Doubt::opened(cause_of(field.doubt));
      all.push_back(field);
    }
  }
  return all;
}

// The fields of the result, if the instruction only moves bits.
std::optional<Fields> moved_fields(const Instruction& i, const Packings& packings, const Scalar& a, const Scalar& b,
                                   const Scalar& c) {
  const uint32_t bits = i.arithmetic.to_bits;
  const auto amount = static_cast<uint32_t>(std::min<Cell>(b.cell, bits));
  const auto width = static_cast<uint32_t>(std::min<Cell>(c.cell, bits - amount));
  const Fields fields = packings.fields_of(a);
  // An insertion has three steps, which `literal` counts.
  if (i.op == Op::OpBitwiseOr || i.op == Op::OpBitwiseXor || (i.op == Op::OpBitFieldInsert && i.literal == 2))
    return overlaid(packings, a, b);
  if (i.op == Op::OpBitwiseAnd && !a.doubt.inexact) return masked(packings.fields_of(b), b.cell, a.cell);
  if (b.doubt.inexact || c.doubt.inexact) return std::nullopt;
  switch (i.op) {
    case Op::OpBitwiseAnd: return masked(fields, a.cell, b.cell);
    case Op::OpShiftLeftLogical: return cut(fields, a.cell, 0, bits - amount, amount);
    case Op::OpShiftRightLogical: return cut(fields, a.cell, amount, bits - amount);
    case Op::OpBitFieldUExtract: return cut(fields, a.cell, amount, width);
    case Op::OpBitFieldInsert:
      return i.literal == 1 ? cut(fields, a.cell, 0, width, amount)
                            : masked(fields, a.cell, ~(low_bits(width) << amount % 64));
    case Op::OpSConvert:
      return bits <= i.arithmetic.from_bits ? std::optional(cut(fields, a.cell, 0, bits)) : std::nullopt;
    case Op::OpBitcast:
    case Op::OpConvertUToPtr:
    case Op::OpConvertPtrToU:
    case Op::OpUConvert: return cut(fields, a.cell, 0, bits);
    default: return std::nullopt;
  }
}

// A function that is monotonic in each operand, so that its extremes lie at the corners.
struct Monotonic {
  double (*function)(double, double, double) = nullptr;
  bool is_signed = false;
};

Monotonic monotonic_of(Op op, Glsl name) {
  using D = double;
  constexpr auto least = [](D x, D y, D) { return std::min(x, y); };
  constexpr auto most = [](D x, D y, D) { return std::max(x, y); };
  constexpr auto less = [](D x, D y, D) { return static_cast<D>(x < y); };
  constexpr auto more = [](D x, D y, D) { return static_cast<D>(x > y); };
  switch (op) {
    case Op::OpSConvert: return {[](D x, D, D) { return x; }, true};
    case Op::OpMatrixTimesScalar:
    case Op::OpIMul: return {[](D x, D y, D) { return x * y; }, true};
    case Op::OpUDiv:
    case Op::OpSDiv: return {[](D x, D y, D) { return y > 0 ? std::trunc(x / y) : NAN; }, op == Op::OpSDiv};
    case Op::OpShiftRightArithmetic: return {[](D x, D y, D) { return std::floor(x / std::exp2(y)); }, true};
    case Op::OpULessThan:
    case Op::OpUGreaterThanEqual: return {less};
    case Op::OpUGreaterThan:
    case Op::OpULessThanEqual: return {more};
    case Op::OpSLessThan:
    case Op::OpSGreaterThanEqual: return {less, true};
    case Op::OpSGreaterThan:
    case Op::OpSLessThanEqual: return {more, true};
    case Op::OpIEqual:
    case Op::OpINotEqual: return {[](D x, D y, D) { return std::clamp(x - y, -1.0, 1.0); }, true};
    case Op::OpAtomicUMin:
    case Op::OpGroupNonUniformUMin: return {least};
    case Op::OpAtomicSMin:
    case Op::OpGroupNonUniformSMin: return {least, true};
    case Op::OpAtomicUMax:
    case Op::OpGroupNonUniformUMax: return {most};
    case Op::OpAtomicSMax:
    case Op::OpGroupNonUniformSMax: return {most, true};
    default: break;
  }
  switch (name) {
    case Glsl::u_min:
    case Glsl::s_min: return {least, name == Glsl::s_min};
    case Glsl::u_max:
    case Glsl::s_max: return {most, name == Glsl::s_max};
    case Glsl::u_clamp:
    case Glsl::s_clamp:
      return {[](D x, D low, D high) { return std::min(std::max(x, low), high); }, name == Glsl::s_clamp};
    default: return {};
  }
}

std::optional<Span> extremes(Monotonic rule, const Packings& packings, std::array<const Scalar*, 3> operands) {
  std::array<Span, 3> spans{};
  for (size_t k = 0; k < spans.size(); ++k) {
    const std::optional<Span> span = packings.span_of(*operands[k], rule.is_signed);
    if (!span) return std::nullopt;
    spans[k] = *span;
  }
  Span result{HUGE_VAL, -HUGE_VAL};
  for (uint32_t corner = 0; corner < 8; ++corner) {
    const auto end = [&](uint32_t k) { return (corner >> k & 1U) != 0 ? spans[k].high : spans[k].low; };
    const double value = rule.function(end(0), end(1), end(2));
    if (!(std::abs(value) < 0x1p52)) return std::nullopt;
    result = {std::min(result.low, value), std::max(result.high, value)};
  }
  return result;
}

// A false operand of `and` decides, and so does a true one of `or`.
bool decides(Op op, const Scalar& x) {
  const bool is_and = op == Op::OpLogicalAnd || op == Op::OpAll;
  return (is_and || op == Op::OpLogicalOr || op == Op::OpAny) && !x.doubt.inexact && (x.cell == 0) == is_and;
}

}  // namespace

Doubt doubt_within(Span span, Cell result, uint32_t bits, bool is_signed) {
  const double value = is_signed ? static_cast<double>(sign_extended(result, bits)) : static_cast<double>(result);
  if (value < span.low || value > span.high) return Doubt::opened(Open::branch);
  return integer_doubt(span.low - value, span.high - value, bits);
}

Doubt integer_rule(const Instruction& i, Packings& packings, const Scalar& a, const Scalar& b, const Scalar& c,
                   Cell result) {
  if (!a.doubt.inexact && !b.doubt.inexact && !c.doubt.inexact) return {};
  if (decides(i.op, a) || decides(i.op, b)) return {};
  const uint32_t bits = i.arithmetic.to_bits;
  if (std::optional<Fields> fields = moved_fields(i, packings, a, b, c))
    return packings.doubt_of(i.arithmetic.to, result, std::move(*fields));
  const Doubt x = packings.unpacked(a);
  const Doubt y = packings.unpacked(b);
  const Doubt open = Doubt::opened(std::max({x.open, y.open, c.doubt.open, Open::branch}));
  if (x.open != Open::no || y.open != Open::no) return open;
  switch (i.op) {
    case Op::OpAtomicIIncrement:
    case Op::OpAtomicIDecrement:
    case Op::OpAtomicIAdd:
    case Op::OpGroupNonUniformIAdd:
    case Op::OpIAdd: return integer_doubt(x.low + y.low, x.high + y.high, bits);
    case Op::OpAtomicISub:
    case Op::OpISub: return integer_doubt(x.low - y.high, x.high - y.low, bits);
    case Op::OpSNegate: return integer_doubt(-x.high, -x.low, bits);
    default: break;
  }
  const Monotonic rule = monotonic_of(i.op, static_cast<Glsl>(i.function));
  const std::optional<Span> span = rule.function != nullptr ? extremes(rule, packings, {&a, &b, &c}) : std::nullopt;
  if (!span) return open;
  if (i.op >= Op::OpIEqual && i.op <= Op::OpSLessThanEqual) return span->low == span->high ? Doubt{} : open;
  return doubt_within(*span, result, bits, rule.is_signed);
}

}  // namespace coopcheck::driver
