// GLSL.std.450, but for its functions of whole vectors.
#include <numbers>

#include "reference/driver/engine/instructions/glsl_std_450.hpp"
#include "reference/driver/engine/instructions/lanewise.hpp"

namespace coopcheck::driver {
namespace {

using X = Scalars;
using RealFunction = double (*)(double, double, double);

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

double sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
double power(double x, double y) { return x < 0 || (x == 0 && y <= 0) ? no_value : std::pow(x, y); }
double clamped(double x, double low, double high) { return low > high ? no_value : std::fmin(std::fmax(x, low), high); }
double positive(double x) { return x > 0 ? x : no_value; }
double smooth_step(double low, double high, double x) {
  const double t = clamped((x - low) / positive(high - low), 0, 1);
  return low < high ? t * t * (3 - 2 * t) : no_value;
}

RealFunction real_function(Glsl name) {
  using D = double;
  switch (name) {
    case Glsl::round:
    case Glsl::round_even: return [](D x, D, D) { return std::nearbyint(x); };
    case Glsl::trunc: return [](D x, D, D) { return std::trunc(x); };
    case Glsl::f_abs: return [](D x, D, D) { return std::abs(x); };
    case Glsl::f_sign: return [](D x, D, D) { return sign(x); };
    case Glsl::floor: return [](D x, D, D) { return std::floor(x); };
    case Glsl::ceil: return [](D x, D, D) { return std::ceil(x); };
    case Glsl::fract: return [](D x, D, D) { return x - std::floor(x); };
    case Glsl::radians: return [](D x, D, D) { return x * std::numbers::pi / 180; };
    case Glsl::degrees: return [](D x, D, D) { return x * 180 / std::numbers::pi; };
    case Glsl::sin: return [](D x, D, D) { return std::sin(x); };
    case Glsl::cos: return [](D x, D, D) { return std::cos(x); };
    case Glsl::tan: return [](D x, D, D) { return std::tan(x); };
    case Glsl::asin: return [](D x, D, D) { return std::asin(x); };
    case Glsl::acos: return [](D x, D, D) { return std::acos(x); };
    case Glsl::atan: return [](D x, D, D) { return std::atan(x); };
    case Glsl::sinh: return [](D x, D, D) { return std::sinh(x); };
    case Glsl::cosh: return [](D x, D, D) { return std::cosh(x); };
    case Glsl::tanh: return [](D x, D, D) { return std::tanh(x); };
    case Glsl::asinh: return [](D x, D, D) { return std::asinh(x); };
    case Glsl::acosh: return [](D x, D, D) { return std::acosh(x); };
    case Glsl::atanh: return [](D x, D, D) { return std::atanh(x); };
    case Glsl::atan2: return [](D y, D x, D) { return std::atan2(y, x); };
    case Glsl::pow: return [](D x, D y, D) { return power(x, y); };
    case Glsl::exp: return [](D x, D, D) { return std::exp(x); };
    case Glsl::log: return [](D x, D, D) { return std::log(positive(x)); };
    case Glsl::exp2: return [](D x, D, D) { return std::exp2(x); };
    case Glsl::log2: return [](D x, D, D) { return std::log2(positive(x)); };
    case Glsl::sqrt: return [](D x, D, D) { return std::sqrt(x); };
    case Glsl::inverse_sqrt: return [](D x, D, D) { return 1 / std::sqrt(positive(x)); };
    case Glsl::f_min:
    case Glsl::n_min: return [](D x, D y, D) { return std::fmin(x, y); };
    case Glsl::f_max:
    case Glsl::n_max: return [](D x, D y, D) { return std::fmax(x, y); };
    case Glsl::f_clamp:
    case Glsl::n_clamp: return clamped;
    case Glsl::f_mix: return [](D x, D y, D a) { return x * (1 - a) + y * a; };
    case Glsl::step: return [](D edge, D x, D) { return static_cast<D>(x >= edge); };
    case Glsl::smooth_step: return smooth_step;
    case Glsl::fma: return [](D x, D y, D z) { return std::fma(x, y, z); };
    default: return nullptr;
  }
}

// `literal` names the function. One that makes a NaN of finite operands is outside its domain.
template <bool Approximate>
void run_real_function(Subgroup& s, const Instruction& i) {
  const RealFunction function = real_function(static_cast<Glsl>(i.literal));
  for (uint32_t k = 0; k < i.count; ++k) {
    const std::array slots{i.a + k * i.steps[0], i.b + k * i.steps[1], i.c + k * i.steps[2]};
    Mask undefined_lanes = s.undefined[slots[0]] | s.undefined[slots[1]] | s.undefined[slots[2]];
    const X x{.how = i.arithmetic};
    s.each_slowly([&](uint32_t lane) {
      const auto operand = [&](size_t which) { return slots[which] == 0 ? 0 : x.real(s.at(slots[which])[lane]); };
      const double result = function(operand(0), operand(1), operand(2));
      if (std::isnan(result) && std::isfinite(operand(0) + operand(1) + operand(2))) undefined_lanes |= lane_bit(lane);
      s.at(i.result + k)[lane] = Approximate ? approximated(x.how.to, x.encode(result)) : x.encode(result);
    });
    s.mark(i.result + k, undefined_lanes);
  }
}

int64_t highest_bit(Cell cell) { return static_cast<int64_t>(std::bit_width(cell)) - 1; }
int64_t lowest_bit(Cell cell) { return cell == 0 ? -1 : std::countr_zero(cell); }
int64_t highest_unlike_sign(int64_t value) { return highest_bit(value < 0 ? ~value : value); }
Cell magnitude(int64_t value) { return value < 0 ? 0 - static_cast<Cell>(value) : value; }

Handler integer_function(Glsl name) {
  switch (name) {
    case Glsl::s_abs: return lanewise([](X x) { return magnitude(x.signed_a()); });
    case Glsl::s_sign: return lanewise([](X x) { return std::clamp<int64_t>(x.signed_a(), -1, 1); });
    case Glsl::u_min: return lanewise([](X x) { return std::min(x.a, x.b); });
    case Glsl::u_max: return lanewise([](X x) { return std::max(x.a, x.b); });
    case Glsl::s_min: return lanewise([](X x) { return std::min(x.signed_a(), x.signed_b()); });
    case Glsl::s_max: return lanewise([](X x) { return std::max(x.signed_a(), x.signed_b()); });
    case Glsl::u_clamp: return lanewise([](X x) { return std::clamp(x.a, x.b, x.c); }, [](X x) { return x.b > x.c; });
    case Glsl::s_clamp:
      return lanewise([](X x) { return std::clamp(x.signed_a(), x.signed_b(), x.signed_c()); },
                      [](X x) { return x.signed_b() > x.signed_c(); });
    case Glsl::find_i_lsb: return lanewise([](X x) { return lowest_bit(x.a); });
    case Glsl::find_u_msb: return lanewise([](X x) { return highest_bit(x.a); });
    case Glsl::find_s_msb: return lanewise([](X x) { return highest_unlike_sign(x.signed_a()); });
    default: return nullptr;
  }
}

Type vector_of(Component component, uint32_t count) {
  return {.kind = Kind::vector, .component = component, .bits = bits_of(component), .slots = count};
}

double largest_code(Component type) {
  return static_cast<double>(low_bits(bits_of(type) - (is_signed_integer(type) ? 1 : 0)));
}

Cell packed_part(X x) {
  if (is_float(x.how.to)) return x.encode(x.real(x.a));
  return std::llrint(clamped(x.real(x.a), is_signed_integer(x.how.to) ? -1 : 0, 1) * largest_code(x.how.to));
}

Cell unpacked_part(X x) {
  if (is_float(x.how.from)) return x.encode(x.real(x.a));
  const auto code = static_cast<double>(is_signed_integer(x.how.from) ? x.signed_a() : static_cast<int64_t>(x.a));
  return x.encode(std::max(-1.0, code / largest_code(x.how.from)));
}

void decode_pack(Decoder& d, const Source& source, Component part) {
  const Type parts = vector_of(part, 4 / bytes_of(part));
  const Slot between = d.allocate(parts.slots);
  emit_lanewise(d, lanewise([](X x) { return packed_part(x); }), between, parts, source.from(2));
  emit_repack(d, d.define(), d.result_type(), between, parts);
}

void decode_unpack(Decoder& d, const Source& source, Component part) {
  const Type parts = vector_of(part, 4 / bytes_of(part));
  const Slot between = d.allocate(parts.slots);
  emit_repack(d, between, parts, d.slot(source[2]), d.type_of(source[2]));
  d.emit({.run = lanewise([](X x) { return unpacked_part(x); }),
          .result = d.define(),
          .a = between,
          .count = parts.slots,
          .steps = {1, 0, 0},
          .arithmetic = d.arithmetic(parts, d.result_type()),
          .bound = bound_lanewise});
}

// The second result goes through a pointer if there is one, and else into the second member of a structure.
void decode_split(Decoder& d, const Source& source, Handler first, Handler second) {
  const Type& type = d.type_of(source[2]);
  const bool has_pointer = source.size() > 3;
  if (has_pointer && d.value(source[3]).pointee == nullptr) violate(rule::invalid_module, "it needs a pointer");
  const Type& second_type = has_pointer ? *d.value(source[3]).pointee : *d.result_type().members.at(1).type;
  const Slot result = d.allocate(2 * type.slots);
  emit_lanewise(d, first, result, type, std::array{source[2]});
  emit_lanewise(d, second, result + type.slots, second_type, std::array{source[2]});
  d.program.code.back().literal = 1;
  d.define_as(result);
  if (has_pointer) emit_store(d, source[3], result + type.slots);
}

std::pair<double, int> split_exponent(double value) {
  int exponent = 0;
  const double significand = std::frexp(value, &exponent);
  return {significand, exponent};
}

void decode_ldexp(Decoder& d, const Source& source) {
  const Type& type = d.result_type();
  const Slot exponents = d.allocate(type.slots);
  emit_lanewise(d, arithmetic_handler(Op::OpSConvert, {}), exponents, vector_of(Component::s32, type.slots),
                source.from(3));
  d.emit({.run = lanewise([](X x) { return x.encode(std::ldexp(x.real(x.a), static_cast<int32_t>(x.b))); }),
          .result = d.define(),
          .a = d.slot(source[2]),
          .b = exponents,
          .count = type.slots,
          .steps = {1, 1, 0},
          .arithmetic = d.arithmetic(type, type),
          .bound = bound_lanewise});
}

bool decode_other(Decoder& d, const Source& source, Glsl name) {
  switch (name) {
    case Glsl::pack_snorm_4x8: decode_pack(d, source, Component::s8); break;
    case Glsl::pack_unorm_4x8: decode_pack(d, source, Component::u8); break;
    case Glsl::pack_snorm_2x16: decode_pack(d, source, Component::s16); break;
    case Glsl::pack_unorm_2x16: decode_pack(d, source, Component::u16); break;
    case Glsl::pack_half_2x16: decode_pack(d, source, Component::f16); break;
    case Glsl::unpack_snorm_4x8: decode_unpack(d, source, Component::s8); break;
    case Glsl::unpack_unorm_4x8: decode_unpack(d, source, Component::u8); break;
    case Glsl::unpack_snorm_2x16: decode_unpack(d, source, Component::s16); break;
    case Glsl::unpack_unorm_2x16: decode_unpack(d, source, Component::u16); break;
    case Glsl::unpack_half_2x16: decode_unpack(d, source, Component::f16); break;
    case Glsl::pack_double_2x32:
    case Glsl::unpack_double_2x32:
      emit_repack(d, d.define(), d.result_type(), d.slot(source[2]), d.type_of(source[2]));
      break;
    case Glsl::modf:
    case Glsl::modf_struct:
      decode_split(d, source, lanewise([](X x) { return x.encode(x.real(x.a) - std::trunc(x.real(x.a))); }),
                   lanewise([](X x) { return x.encode(std::trunc(x.real(x.a))); }));
      break;
    case Glsl::frexp:
    case Glsl::frexp_struct:
      decode_split(d, source, lanewise([](X x) { return x.encode(split_exponent(x.real(x.a)).first); }),
                   lanewise([](X x) { return split_exponent(x.real(x.a)).second; }));
      break;
    case Glsl::ldexp: decode_ldexp(d, source); break;
    default: return decode_geometric(d, source, name);
  }
  return true;
}

}  // namespace

bool decode_extended(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  if (source.op != Op::OpExtInst) return false;
  const std::string_view set = d.module.definition(source[0]).text(0);
  if (set.starts_with("NonSemantic.")) return true;
  if (set != "GLSL.std.450") violate(rule::not_implemented, "the reference driver lacks the set {}", set);
  const auto name = static_cast<Glsl>(source[1]);
  if (source.size() < 3) violate(rule::invalid_module, "an operand is missing");
  if (real_function(name) != nullptr) {
    const bool approximate = d.program.style.approximate && (name == Glsl::exp || name == Glsl::exp2);
    emit_lanewise(d, approximate ? run_real_function<true> : run_real_function<false>, d.define(), d.result_type(),
                  source.from(2));
    d.program.code.back().literal = source[1];
  } else if (const Handler handler = integer_function(name)) {
    emit_lanewise(d, handler, d.define(), d.result_type(), source.from(2));
  } else if (!decode_other(d, source, name)) {
    violate(rule::not_implemented, "the reference driver lacks instruction {} of GLSL.std.450", source[1]);
  }
  return true;
}

}  // namespace coopcheck::driver
