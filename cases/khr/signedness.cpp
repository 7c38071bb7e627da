#include <fmt/format.h>

#include "cases/khr/convert.hpp"
#include "cases/support/family.hpp"
#include "reference/elementwise.hpp"

// The opcode says whether an integer is signed, and its type does not. Front ends whose integers have no sign declare
// them all as unsigned. Here the data is drawn and judged as the opcode means it, and the types say the opposite.
namespace coopcheck::khr_signedness {
namespace {

MatrixType with_sign(MatrixType type, bool is_signed) {
  if (is_integer(type.component)) type.component = integer_component(bytes_of(type.component), is_signed);
  return type;
}

Pipeline instruction_pipeline(const Capabilities& device, uint32_t opcode, const MatrixType& from,
                              const MatrixType& to) {
  Pipeline pipeline = matrix_pipeline(device, "khr/signedness.comp", from).define("OPCODE", opcode);
  define_matrix(pipeline, "R", to);
  return pipeline;
}

// `from` and `to` have the opcode's signedness.
void add_conversions(const Capabilities& device, Cases& cases, const MatrixType& from, const MatrixType& to,
                     bool is_signed) {
  const char letter = is_signed ? 's' : 'u';
  const std::string opcode = is_float(from.component) ? fmt::format("f_to_{}", letter)
                             : is_float(to.component) ? fmt::format("{}_to_f", letter)
                                                      : fmt::format("{}_convert", letter);
  std::vector<std::pair<MatrixType, MatrixType>> declared;
  add_distinct(declared, {with_sign(from, !is_signed), to});
  // An unsigned opcode must give an unsigned type.
  if (is_signed) {
    add_distinct(declared, {from, with_sign(to, false)});
    add_distinct(declared, {with_sign(from, false), with_sign(to, false)});
  }
  std::erase(declared, std::pair(from, to));
  for (const auto& [source, result] : declared) {
    cases.add({{"operation", fmt::format("{}_{}_to_{}", opcode, name_of(source.component), name_of(result.component))},
               {"type", source}},
              instruction_pipeline(device, conversion_opcode(from.component, to.component), source, result),
              [=](Random& random) {
                Matrix values = convertible_values(from, to.component, random);
                // Only a value with its top bit set tells the two readings apart, and few that are drawn have it.
                const uint64_t top_bit = (bit_mask(from.component) / 2) + 1;
                if (lowest(from.component) == 0 && static_cast<double>(top_bit) <= largest(to.component))
                  values.bits(0, 0) = top_bit;
                return Dispatch{.buffers = buffers(plain_input("in", from, {values}),
                                                   plain_output("out", to, {converted(values, to.component)}))};
              });
  }
}

void add_signed_arithmetic(const Capabilities& device, Cases& cases, const MatrixType& type, Arithmetic operation) {
  constexpr uint32_t s_negate = 126;
  constexpr uint32_t s_div = 135;
  const bool divides = operation == Arithmetic::divide;
  const MatrixType declared = with_sign(type, false);
  Pipeline pipeline = instruction_pipeline(device, divides ? s_div : s_negate, declared, declared);
  if (divides) pipeline.define("BINARY");
  cases.add({{"operation", divides ? "s_div" : "s_negate"}, {"type", declared}}, pipeline, [=](Random& random) {
    const Matrix x = full_range_integers(type.component, type.rows, type.columns, random);
    // Never zero, and never -1.
    const Matrix y = encode(type.component, tabulate(type.rows, type.columns, [&](uint32_t, uint32_t) {
                              return random.either_sign(2 + random.below(9));
                            }));
    return Dispatch{
        .buffers = buffers(plain_input("in", type, {x, y}), plain_output("out", type, {elementwise(operation, x, y)}))};
  });
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const bool is_signed : {true, false}) {
    // Signedness plays no part in whether a type is advertised.
    std::vector<MatrixType> types;
    for (const MatrixType& type : matrix_types(device)) add_distinct(types, with_sign(type, is_signed));
    for (const auto& [from, to] : convertible_pairs(types)) {
      if (is_integer(from.component) || is_integer(to.component)) add_conversions(device, cases, from, to, is_signed);
    }
    for (const MatrixType& type : types) {
      if (!is_signed_integer(type.component)) continue;
      add_signed_arithmetic(device, cases, type, Arithmetic::divide);
      add_signed_arithmetic(device, cases, type, Arithmetic::negate);
    }
  }
  cases.lacks("an integer entry");
}

const Family family{"khr.signedness", {.rule = "khr.arithmetic.signedness", .quick = Coverage::values}, enumerate};

}  // namespace
}  // namespace coopcheck::khr_signedness
