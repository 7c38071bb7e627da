// Arithmetic, comparisons and conversions, on scalars, vectors and matrices alike.
#include <functional>

#include "reference/driver/engine/instructions/lanewise.hpp"
#include "reference/driver/engine/instructions/matrix.hpp"

namespace coopcheck::driver {
namespace {

using X = Scalars;

float as_float(Cell cell) { return std::bit_cast<float>(static_cast<uint32_t>(cell)); }
Cell as_cell(float value) { return std::bit_cast<uint32_t>(value); }
bool is_plain_f32(Component type, const Arithmetic& how) { return type == Component::f32 && how.mode == FloatMode{}; }

// A double holds enough bits that rounding twice does no harm. The host's own floats are only quicker.
template <class Operation>
Handler floating(const Arithmetic& how) {
  if (is_plain_f32(how.from, how))
    return lanewise([](X x) { return as_cell(Operation{}(as_float(x.a), as_float(x.b))); });
  return lanewise([](X x) { return x.encode(Operation{}(x.real(x.a), x.real(x.b))); });
}

template <class Relation, bool IfUnordered>
Handler comparison() {
  return lanewise([](X x) {
    const double a = x.real(x.a);
    const double b = x.real(x.b);
    return std::isunordered(a, b) ? IfUnordered : Relation{}(a, b);
  });
}

constexpr auto zero_divisor = [](X x) { return x.b == 0; };
constexpr auto bad_signed_division = [](X x) {
  return x.b == 0 || (x.signed_b() == -1 && x.a == Cell{1} << (x.how.from_bits - 1U));
};
constexpr auto shifts_too_far = [](X x) { return x.b >= x.how.from_bits; };
constexpr auto field_too_wide = [](X x) { return x.b > x.how.from_bits || x.c > x.how.from_bits - x.b; };

int64_t floored_remainder(int64_t a, int64_t b) {
  const int64_t rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Cell reversed(Cell cell, uint32_t bits) {
  Cell result = 0;
  for (uint32_t bit = 0; bit < bits; ++bit) result = result << 1U | (cell >> bit & 1U);
  return result;
}

Cell signed_field(X x) { return x.c == 0 ? 0 : sign_extended(x.a >> x.b, static_cast<uint32_t>(x.c)); }
Cell field_mask(X x) { return x.c == 0 ? 0 : low_bits(static_cast<uint32_t>(x.c)) << x.b; }

Handler integer_handler(Op op) {
  switch (op) {
    case Op::OpIAdd: return lanewise([](X x) { return x.a + x.b; });
    case Op::OpISub: return lanewise([](X x) { return x.a - x.b; });
    case Op::OpIMul: return lanewise([](X x) { return x.a * x.b; });
    case Op::OpSNegate: return lanewise([](X x) { return 0 - x.a; });
    case Op::OpUDiv: return lanewise_unless([](X x) { return x.a / x.b; }, zero_divisor);
    case Op::OpUMod: return lanewise_unless([](X x) { return x.a % x.b; }, zero_divisor);
    case Op::OpSDiv: return lanewise_unless([](X x) { return x.signed_a() / x.signed_b(); }, bad_signed_division);
    case Op::OpSRem: return lanewise_unless([](X x) { return x.signed_a() % x.signed_b(); }, bad_signed_division);
    case Op::OpSMod:
      return lanewise_unless([](X x) { return floored_remainder(x.signed_a(), x.signed_b()); }, bad_signed_division);
    case Op::OpShiftLeftLogical: return lanewise([](X x) { return x.a << x.b; }, shifts_too_far);
    case Op::OpShiftRightLogical: return lanewise([](X x) { return x.a >> x.b; }, shifts_too_far);
    case Op::OpShiftRightArithmetic: return lanewise([](X x) { return x.signed_a() >> x.b; }, shifts_too_far);
    case Op::OpBitwiseAnd: return lanewise([](X x) { return x.a & x.b; });
    case Op::OpBitwiseOr: return lanewise([](X x) { return x.a | x.b; });
    case Op::OpBitwiseXor: return lanewise([](X x) { return x.a ^ x.b; });
    case Op::OpNot: return lanewise([](X x) { return ~x.a; });
    case Op::OpBitCount: return lanewise([](X x) { return std::popcount(x.a); });
    case Op::OpBitReverse: return lanewise([](X x) { return reversed(x.a, x.how.from_bits); });
    case Op::OpBitFieldUExtract: return lanewise([](X x) { return (x.a & field_mask(x)) >> x.b % 64; }, field_too_wide);
    case Op::OpBitFieldSExtract: return lanewise([](X x) { return signed_field(x); }, field_too_wide);
    case Op::OpLogicalNot: return lanewise([](X x) { return x.a == 0; });
    case Op::OpLogicalEqual:
    case Op::OpPtrEqual:
    case Op::OpIEqual: return lanewise([](X x) { return x.a == x.b; });
    case Op::OpLogicalNotEqual:
    case Op::OpPtrNotEqual:
    case Op::OpINotEqual: return lanewise([](X x) { return x.a != x.b; });
    case Op::OpULessThan: return lanewise([](X x) { return x.a < x.b; });
    case Op::OpULessThanEqual: return lanewise([](X x) { return x.a <= x.b; });
    case Op::OpUGreaterThan: return lanewise([](X x) { return x.a > x.b; });
    case Op::OpUGreaterThanEqual: return lanewise([](X x) { return x.a >= x.b; });
    case Op::OpSLessThan: return lanewise([](X x) { return x.signed_a() < x.signed_b(); });
    case Op::OpSLessThanEqual: return lanewise([](X x) { return x.signed_a() <= x.signed_b(); });
    case Op::OpSGreaterThan: return lanewise([](X x) { return x.signed_a() > x.signed_b(); });
    case Op::OpSGreaterThanEqual: return lanewise([](X x) { return x.signed_a() >= x.signed_b(); });
    default: return nullptr;
  }
}

double floored_remainder(double a, double b) { return a - b * std::floor(a / b); }

Handler float_handler(Op op, const Arithmetic& how) {
  constexpr auto zero = [](X x) { return x.real(x.b) == 0; };
  switch (op) {
    case Op::OpFAdd: return floating<std::plus<>>(how);
    case Op::OpFSub: return floating<std::minus<>>(how);
    case Op::OpFMul: return floating<std::multiplies<>>(how);
    case Op::OpFDiv: return floating<std::divides<>>(how);
    case Op::OpFNegate: return lanewise([](X x) { return x.encode(-x.real(x.a)); });
    case Op::OpFRem: return lanewise([](X x) { return x.encode(std::fmod(x.real(x.a), x.real(x.b))); }, zero);
    case Op::OpFMod: return lanewise([](X x) { return x.encode(floored_remainder(x.real(x.a), x.real(x.b))); }, zero);
    case Op::OpIsNan: return lanewise([](X x) { return std::isnan(x.real(x.a)); });
    case Op::OpIsInf: return lanewise([](X x) { return std::isinf(x.real(x.a)); });
    case Op::OpQuantizeToF16:
      return lanewise([](X x) { return x.encode(rounded(Component::f16, x.real(x.a), {x.how.mode.rounding, true})); });
    case Op::OpFOrdEqual: return comparison<std::equal_to<>, false>();
    case Op::OpFUnordEqual: return comparison<std::equal_to<>, true>();
    case Op::OpFOrdNotEqual: return comparison<std::not_equal_to<>, false>();
    case Op::OpFUnordNotEqual: return comparison<std::not_equal_to<>, true>();
    case Op::OpFOrdLessThan: return comparison<std::less<>, false>();
    case Op::OpFUnordLessThan: return comparison<std::less<>, true>();
    case Op::OpFOrdGreaterThan: return comparison<std::greater<>, false>();
    case Op::OpFUnordGreaterThan: return comparison<std::greater<>, true>();
    case Op::OpFOrdLessThanEqual: return comparison<std::less_equal<>, false>();
    case Op::OpFUnordLessThanEqual: return comparison<std::less_equal<>, true>();
    case Op::OpFOrdGreaterThanEqual: return comparison<std::greater_equal<>, false>();
    case Op::OpFUnordGreaterThanEqual: return comparison<std::greater_equal<>, true>();
    default: return nullptr;
  }
}

// Where a double cannot hold the integer, the last bit that it keeps remembers the lost ones for the second rounding.
Cell from_integer(X x, Cell magnitude, bool negative) {
  constexpr Cell lost = low_bits(11);
  if (x.how.to != Component::f64 && magnitude >> 53U != 0 && (magnitude & lost) != 0) {
    magnitude = (magnitude & ~lost) | (lost + 1);
  }
  return x.encode(negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude));
}

Cell from_signed(X x) {
  const auto value = static_cast<Cell>(x.signed_a());
  return x.signed_a() < 0 ? from_integer(x, 0 - value, true) : from_integer(x, value, false);
}

bool fits(double value, double least, double limit) { return std::trunc(value) >= least && value < limit; }

Handler conversion_handler(Op op, const Arithmetic& how) {
  // glslang leaves a change of float type to the transpose itself.
  const bool changes_float = is_float(how.from) && is_float(how.to) && how.from != how.to;
  switch (op == Op::OpCooperativeMatrixTransposeNV && changes_float ? Op::OpFConvert : op) {
    case Op::OpBitcast:
    case Op::OpCooperativeMatrixConvertUseEXT:
    case Op::OpCooperativeMatrixTransposeNV:
    case Op::OpConvertUToPtr:
    case Op::OpConvertPtrToU:
    case Op::OpUConvert: return lanewise([](X x) { return x.a; });
    case Op::OpSConvert: return lanewise([](X x) { return x.signed_a(); });
    case Op::OpFConvert: return lanewise([](X x) { return x.encode(x.real(x.a)); });
    case Op::OpConvertUToF: return lanewise([](X x) { return from_integer(x, x.a, false); });
    case Op::OpConvertSToF:
      if (is_plain_f32(how.to, how)) return lanewise([](X x) { return as_cell(static_cast<float>(x.signed_a())); });
      return lanewise([](X x) { return from_signed(x); });
    case Op::OpConvertFToU:
      return lanewise_unless([](X x) { return static_cast<Cell>(x.real(x.a)); },
                             [](X x) { return !fits(x.real(x.a), 0, power_of_two(x.how.to_bits)); });
    case Op::OpConvertFToS:
      return lanewise_unless([](X x) { return static_cast<int64_t>(x.real(x.a)); },
                             [](X x) {
                               const double limit = power_of_two(x.how.to_bits - 1);
                               return !fits(x.real(x.a), -limit, limit);
                             });
    default: return nullptr;
  }
}

// A defined operand with the deciding value makes the other one irrelevant, even if that is undefined.
template <Cell Deciding>
void run_logical(Subgroup& s, const Instruction& i) {
  for (uint32_t k = 0; k < i.count; ++k) {
    const Cell* a = s.at(i.a + k);
    const Cell* b = s.at(i.b + k);
    Cell* out = s.at(i.result + k);
    s.each([&](uint32_t lane) { out[lane] = a[lane] == Deciding ? Deciding : b[lane]; });
    Mask undefined = s.undefined[i.a + k] | s.undefined[i.b + k];
    if (undefined != 0) {
      s.each_slowly([&](uint32_t lane) {
        const auto decides = [&](Slot slot) { return !s.is_undefined(slot, lane) && s.at(slot)[lane] == Deciding; };
        if (decides(i.a + k) || decides(i.b + k)) undefined &= ~lane_bit(lane);
      });
    }
    s.mark(i.result + k, undefined);
  }
}

void decode_any_or_all(Decoder& d, const Source& source, Handler combine) {
  Slot so_far = d.slot(source[0]);
  for (uint32_t k = 1; k < d.type_of(source[0]).length; ++k) {
    so_far = d.emit({.run = combine,
                     .result = d.allocate(1),
                     .a = so_far,
                     .b = d.slot(source[0]) + k,
                     .arithmetic = d.arithmetic(d.result_type(), d.result_type()),
                     .bound = bound_lanewise})
                 .result;
  }
  d.define_as(so_far);
}

// The result is a structure of two parts.
void decode_two_results(Decoder& d, const Source& source, Op first, Handler second) {
  const Type& half = d.type_of(source[0]);
  const Slot result = d.define();
  emit_lanewise(d, integer_handler(first), result, half, source.operands);
  emit_lanewise(d, second, result + half.slots, half, source.operands);
}

void decode_field_insert(Decoder& d, const Source& source) {
  const Type& type = d.result_type();
  const Slot kept = d.allocate(type.slots);
  const Slot inserted = d.allocate(type.slots);
  emit_lanewise(d, lanewise([](X x) { return x.a & ~field_mask(x); }, field_too_wide), kept, type,
                std::array{source[0], source[2], source[3]});
  emit_lanewise(d, lanewise([](X x) { return x.a << x.b % 64 & field_mask(x); }, field_too_wide), inserted, type,
                source.from(1));
  d.program.code.back().literal = 1;
  d.emit({.run = integer_handler(Op::OpBitwiseOr),
          .result = d.define(),
          .a = kept,
          .b = inserted,
          .count = type.slots,
          .steps = {1, 1, 0},
          .arithmetic = d.arithmetic(type, type),
          .literal = 2,
          .bound = bound_lanewise});
}

bool decode_compound(Decoder& d, const Source& source) {
  switch (source.op) {
    case Op::OpAny: decode_any_or_all(d, source, run_logical<1>); break;
    case Op::OpAll: decode_any_or_all(d, source, run_logical<0>); break;
    case Op::OpBitFieldInsert: decode_field_insert(d, source); break;
    case Op::OpIAddCarry:
      decode_two_results(d, source, Op::OpIAdd, lanewise([](X x) { return (Mask{x.a} + x.b) >> x.how.from_bits; }));
      break;
    case Op::OpISubBorrow: decode_two_results(d, source, Op::OpISub, integer_handler(Op::OpULessThan)); break;
    case Op::OpUMulExtended:
      decode_two_results(d, source, Op::OpIMul, lanewise([](X x) { return Mask{x.a} * x.b >> x.how.from_bits; }));
      break;
    case Op::OpSMulExtended:
      decode_two_results(d, source, Op::OpIMul,
                         lanewise([](X x) { return __int128_t{x.signed_a()} * x.signed_b() >> x.how.from_bits; }));
      break;
    default: return false;
  }
  return true;
}

void decode_matrix_arithmetic(Decoder& d, const Source& source, Handler handler) {
  const Type& type = d.result_type();
  if (!has_arithmetic(type.component)) {
    violate(rule::matrix_operands, "matrices of {} have no arithmetic", name_of(type.component));
  }
  const bool has_scalar = source.op == Op::OpMatrixTimesScalar;
  d.require_whole_scope(type, has_scalar ? std::optional(d.slot(source[1])) : std::nullopt);
  emit_lanewise(d, handler, d.define(), type, source.operands);
}

}  // namespace

Cell approximated(Component type, Cell cell) {
  if (type == Component::f64) return std::isnormal(to_double(type, cell)) ? cell - 1 : cell;
  const FloatFormat format = format_of(type);
  const Cell code = cell & low_bits(format.bits - 1);
  return code > Cell{1} << format.fraction_bits && code <= format.largest ? cell - 1 : cell;
}

Handler arithmetic_handler(Op op, const Arithmetic& how) {
  if (op == Op::OpVectorTimesScalar || op == Op::OpMatrixTimesScalar) op = is_float(how.to) ? Op::OpFMul : Op::OpIMul;
  if (op == Op::OpLogicalAnd) return run_logical<0>;
  if (op == Op::OpLogicalOr) return run_logical<1>;
  if (const Handler handler = integer_handler(op)) return handler;
  if (const Handler handler = float_handler(op, how)) return handler;
  return conversion_handler(op, how);
}

void emit_lanewise(Decoder& decoder, Handler handler, Slot result, const Type& type,
                   std::span<const uint32_t> operands) {
  if (operands.empty()) violate(rule::invalid_module, "an operand is missing");
  Instruction instruction{.run = handler, .result = result, .count = type.slots, .steps = {}, .bound = bound_lanewise};
  const std::array slots{&instruction.a, &instruction.b, &instruction.c};
  for (size_t k = 0; k < std::min(operands.size(), slots.size()); ++k) {
    const uint32_t count = decoder.type_of(operands[k]).slots;
    if (count != 1 && count != type.slots) violate(rule::invalid_module, "its operands differ in size");
    *slots[k] = decoder.slot(operands[k]);
    instruction.steps[k] = count == 1 ? 0 : 1;
  }
  instruction.arithmetic = decoder.arithmetic(decoder.type_of(operands[0]), type);
  decoder.emit(std::move(instruction));
}

bool decode_arithmetic(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  if (decode_compound(d, source)) return true;
  if (arithmetic_handler(source.op, {}) == nullptr) return false;
  const Type& type = d.result_type();
  const Arithmetic how = d.arithmetic(d.type_of(source[0]), type);
  Handler handler = arithmetic_handler(source.op, how);
  if (source.op == Op::OpFDiv && d.program.style.approximate) {
    handler = lanewise([](X x) { return approximated(x.how.to, x.encode(x.real(x.a) / x.real(x.b))); });
  }
  if (type.kind != Kind::matrix) {
    emit_lanewise(d, handler, d.define(), type, source.operands);
  } else if (conversion_handler(source.op, how) != nullptr) {
    decode_matrix_conversion(d, source, handler);
  } else {
    decode_matrix_arithmetic(d, source, handler);
  }
  return true;
}

}  // namespace coopcheck::driver
