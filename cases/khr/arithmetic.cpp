#include "cases/khr/arithmetic.hpp"

#include "cases/support/family.hpp"
#include "reference/precision.hpp"

namespace coopcheck {
namespace {

// In the order of Arithmetic.
constexpr std::array expressions{"x + y", "x - y", "x * y", "x / y", "-x", "x * second[0]"};

using Operand = Matrix (*)(const MatrixType&, Random&);

// Vulkan promises f64 only the precision of f32, so its operands have no more.
Matrix dense_operand(const MatrixType& type, Random& random) {
  const Component precision = promised_precision(type.component);
  return encode(type.component, decode(dense_floats(precision, type.rows, type.columns, -5, 5, random)));
}

Matrix small_operand(const MatrixType& type, Random& random) {
  return encode(type.component, small_multiples(type.rows, type.columns, 40, 1, random));
}

Matrix full_range_operand(const MatrixType& type, Random& random) {
  return full_range_integers(type.component, type.rows, type.columns, random);
}

// Dividing by zero is undefined, and so is dividing the least integer by -1. Full-range divisors would give almost
// only quotients of 0 and 1, so they get every magnitude.
void make_divisors(const Matrix& x, Matrix& y, Random& random) {
  const uint64_t mask = bit_mask(y.type);
  for (size_t i = 0; i < y.bits.values.size(); ++i) {
    uint64_t& divisor = y.bits.values[i];
    const int64_t scale = int64_t{1} << random.below(bits_of(y.type) - 1);
    if (random.coin()) divisor = static_cast<uint64_t>(integer_value(y.type, divisor) / scale) & mask;
    if (divisor == 0 || (divisor == mask && x.bits.values[i] == (mask / 2) + 1)) divisor = 3;
  }
}

Dispatch arithmetic_dispatch(const MatrixType& type, Arithmetic operation, Operand operand, Random& random) {
  const Matrix x = operand(type, random);
  Matrix y = operand(type, random);
  if (operation == Arithmetic::divide && is_integer(y.type)) make_divisors(x, y, random);
  // An odd factor loses no bit of an integer.
  if (operation == Arithmetic::scale && is_integer(y.type)) y.bits(0, 0) |= 3U;
  return {.buffers = buffers(plain_input("x", type, {x}), plain_input("y", type, {y}),
                             plain_output("out", type, {elementwise(operation, x, y)}))};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    for (const Arithmetic operation : all_arithmetic)
      add_arithmetic(device, cases.with({{"type", type}}), type, operation);
  }
}

const Family family{"khr.arithmetic",
                    {.rule = "khr.arithmetic.integer[type=s*|u*] khr.arithmetic.float[type!=s*|u*]",
                     .operation = BasicOperation::arithmetic},
                    enumerate};

}  // namespace

void add_arithmetic(const Capabilities& device, const Cases& cases, const MatrixType& type, Arithmetic operation) {
  if (!has_arithmetic(type.component)) return;
  const Pipeline pipeline = matrix_pipeline(device, "khr/arithmetic.comp", type)
                                .define("EXPRESSION", expressions.at(static_cast<size_t>(operation)));
  const auto add = [&](const char* name, Operand operand) {
    cases.add({{"operation", operation}, {"data", name}}, pipeline,
              [=](Random& random) { return arithmetic_dispatch(type, operation, operand, random); });
  };
  add("small", small_operand);
  if (is_float(type.component)) {
    add("dense", dense_operand);
  } else {
    add("full_range", full_range_operand);
  }
}

}  // namespace coopcheck
