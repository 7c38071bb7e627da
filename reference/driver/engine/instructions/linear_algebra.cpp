// Operations on an invocation's own vectors and on GLSL's own matrices. They compute in double, and round once.
#include <numeric>

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/decoder.hpp"
#include "reference/driver/engine/instructions/glsl_std_450.hpp"

namespace coopcheck::driver {
namespace {

using Reals = std::vector<double>;

struct Vectors {
  Reals a;
  Reals b;
  Reals c;
  Reals out;
  size_t inner = 0;  // Of a product: the columns of a and the rows of b. Matrices are stored by column.
};

double dot(const Reals& a, const Reals& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

void product(Vectors& v) {
  const size_t rows = v.a.size() / v.inner;
  for (size_t at = 0; at < v.out.size(); ++at) {
    v.out[at] = 0;
    for (size_t k = 0; k < v.inner; ++k) v.out[at] += v.a[k * rows + at % rows] * v.b[at / rows * v.inner + k];
  }
}

size_t side_of(const Reals& square) { return static_cast<size_t>(std::lround(std::sqrt(square.size()))); }

double determinant(const Reals& square);

double cofactor(const Reals& square, size_t column, size_t row) {
  const size_t side = side_of(square);
  Reals rest;
  for (size_t at = 0; at < square.size(); ++at) {
    if (at / side != column && at % side != row) rest.push_back(square[at]);
  }
  return (column + row) % 2 == 0 ? determinant(rest) : -determinant(rest);
}

double determinant(const Reals& square) {
  double sum = square.empty() ? 1 : 0;
  for (size_t row = 0; row < side_of(square); ++row) sum += square[row] * cofactor(square, 0, row);
  return sum;
}

void inverse(Vectors& v) {
  const size_t side = side_of(v.a);
  for (size_t at = 0; at < v.out.size(); ++at) v.out[at] = cofactor(v.a, at % side, at / side) / determinant(v.a);
}

// out = x·a + y·b
void combine(Vectors& v, double x, double y) {
  for (size_t k = 0; k < v.out.size(); ++k) v.out[k] = x * v.a[k] + (y == 0 ? 0 : y * v.b[k]);
}

void distance(Vectors& v) {
  for (size_t k = 0; k < v.a.size(); ++k) v.a[k] -= v.b[k];
  v.out[0] = std::sqrt(dot(v.a, v.a));
}

void cross(Vectors& v) {
  for (size_t k = 0; k < 3; ++k) v.out[k] = v.a[(k + 1) % 3] * v.b[(k + 2) % 3] - v.a[(k + 2) % 3] * v.b[(k + 1) % 3];
}

void refract(Vectors& v) {
  const double eta = v.c[0];
  const double cosine = dot(v.a, v.b);
  const double k = 1 - eta * eta * (1 - cosine * cosine);
  if (k < 0) return combine(v, 0, 0);
  combine(v, eta, -(eta * cosine + std::sqrt(k)));
}

void length(Vectors& v) { v.out[0] = std::sqrt(dot(v.a, v.a)); }
void normalize(Vectors& v) { combine(v, 1 / std::sqrt(dot(v.a, v.a)), 0); }
void face_forward(Vectors& v) { combine(v, dot(v.b, v.c) < 0 ? 1 : -1, 0); }
void reflect(Vectors& v) { combine(v, 1, -2 * dot(v.a, v.b)); }
void determinant_of(Vectors& v) { v.out[0] = determinant(v.a); }

template <void (*Compute)(Vectors&)>
void run_vectors(Subgroup& s, const Instruction& i) {
  Vectors v{.out = Reals(i.count), .inner = i.literal};
  const std::array slots{i.a, i.b, i.c};
  const std::array operands{&v.a, &v.b, &v.c};
  Mask undefined = 0;
  for (size_t k = 0; k < slots.size() && i.operand_types[k] != nullptr; ++k) {
    operands[k]->resize(i.operand_types[k]->slots);
    undefined |= s.undefined_in(slots[k], i.operand_types[k]->slots);
  }
  s.each_slowly([&](uint32_t lane) {
    for (size_t k = 0; k < slots.size(); ++k) {
      Slot slot = slots[k];
      for (double& x : *operands[k]) x = to_double(i.operand_types[k]->component, s.at(slot++)[lane]);
    }
    Compute(v);
    for (uint32_t k = 0; k < i.count; ++k)
      s.at(i.result + k)[lane] = from_double(i.arithmetic.to, v.out[k], i.arithmetic.mode);
  });
  for (uint32_t k = 0; k < i.count; ++k) s.mark(i.result + k, undefined);
}

void emit_vectors(Decoder& d, Handler handler, std::span<const uint32_t> operands, uint32_t inner = 0) {
  const Type& type = d.result_type();
  Instruction instruction{
      .run = handler, .result = d.define(), .count = type.slots, .literal = inner, .bound = bound_vectors};
  instruction.arithmetic = d.arithmetic(type, type);
  const std::array slots{&instruction.a, &instruction.b, &instruction.c};
  for (size_t k = 0; k < std::min(operands.size(), slots.size()); ++k) {
    *slots[k] = d.slot(operands[k]);
    instruction.operand_types[k] = &d.type_of(operands[k]);
  }
  d.emit(std::move(instruction));
}

// a and b are vectors of `count` components, and c is added, with saturation if `literal` says so.
template <bool SignedA, bool SignedB>
void run_integer_dot(Subgroup& s, const Instruction& i) {
  const auto widened = [](Cell cell, uint32_t bits, bool is_signed) {
    return is_signed ? __int128_t{sign_extended(cell, bits)} : __int128_t{cell};
  };
  const uint32_t bits = i.arithmetic.to_bits;
  const __int128_t highest = low_bits(SignedA ? bits - 1 : bits);
  s.each_slowly([&](uint32_t lane) {
    Mask sum = widened(s.at(i.c)[lane], bits, SignedA);
    for (uint32_t k = 0; k < i.count; ++k) {
      sum += static_cast<Mask>(widened(s.at(i.a + k)[lane], i.arithmetic.from_bits, SignedA)) *
             static_cast<Mask>(widened(s.at(i.b + k)[lane], i.arithmetic.from_bits, SignedB));
    }
    if (i.literal != 0) sum = std::clamp(static_cast<__int128_t>(sum), SignedA ? -highest - 1 : 0, highest);
    s.at(i.result)[lane] = static_cast<Cell>(sum) & low_bits(bits);
  });
  s.mark(i.result, s.undefined_in(i.a, i.count) | s.undefined_in(i.b, i.count) | s.undefined[i.c]);
}

void decode_integer_dot(Decoder& d, const Source& source, Handler handler) {
  const bool accumulates = source.op >= Op::OpSDotAccSat;
  const Type& given = d.type_of(source[0]);
  const Type bytes{.kind = Kind::vector, .component = Component::u8, .bits = 8, .slots = 4};
  const Type& vector = given.kind == Kind::vector ? given : bytes;
  const Slot a = d.allocate(vector.slots);
  const Slot b = d.allocate(vector.slots);
  emit_repack(d, a, vector, d.slot(source[0]), given);
  emit_repack(d, b, vector, d.slot(source[1]), given);
  d.emit({.run = handler,
          .result = d.define(),
          .a = a,
          .b = b,
          .c = accumulates ? d.slot(source[2]) : 0,
          .count = vector.slots,
          .arithmetic = d.arithmetic(vector, d.result_type()),
          .literal = static_cast<Cell>(accumulates),
          .bound = bound_integer_dot});
}

}  // namespace

bool decode_geometric(Decoder& decoder, const Source& source, Glsl name) {
  Handler handler = nullptr;
  switch (name) {
    case Glsl::determinant: handler = run_vectors<determinant_of>; break;
    case Glsl::matrix_inverse: handler = run_vectors<inverse>; break;
    case Glsl::length: handler = run_vectors<length>; break;
    case Glsl::distance: handler = run_vectors<distance>; break;
    case Glsl::cross: handler = run_vectors<cross>; break;
    case Glsl::normalize: handler = run_vectors<normalize>; break;
    case Glsl::face_forward: handler = run_vectors<face_forward>; break;
    case Glsl::reflect: handler = run_vectors<reflect>; break;
    case Glsl::refract: handler = run_vectors<refract>; break;
    default: return false;
  }
  emit_vectors(decoder, handler, source.from(2));
  return true;
}

bool decode_linear_algebra(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  switch (source.op) {
    case Op::OpDot:
    case Op::OpVectorTimesMatrix:
    case Op::OpMatrixTimesVector:
    case Op::OpMatrixTimesMatrix:
      emit_vectors(d, run_vectors<product>, source.operands, d.type_of(source[0]).length);
      break;
    case Op::OpOuterProduct: emit_vectors(d, run_vectors<product>, source.operands, 1); break;
    case Op::OpSDot:
    case Op::OpSDotAccSat: decode_integer_dot(d, source, run_integer_dot<true, true>); break;
    case Op::OpUDot:
    case Op::OpUDotAccSat: decode_integer_dot(d, source, run_integer_dot<false, false>); break;
    case Op::OpSUDot:
    case Op::OpSUDotAccSat: decode_integer_dot(d, source, run_integer_dot<true, false>); break;
    default: return false;
  }
  return true;
}

}  // namespace coopcheck::driver
