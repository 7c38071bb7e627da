#include "cases/khr/convert.hpp"

#include <cmath>

#include "cases/support/family.hpp"
#include "framework/model/cap.hpp"
#include "reference/elementwise.hpp"
#include "reference/precision.hpp"

namespace coopcheck {
namespace {

constexpr int exact_bits = 53;
const Cap value_cap{"*.convert|*_convert|*.convert_use|khr.signedness",
                    "An integer that becomes a float has at most {} bits, and an f64 has only the range and "
                    "precision of an f32.",
                    {exact_bits},
                    "The oracle cannot hold a wider integer exactly, and Vulkan promises no more of f64."};

double least_magnitude(Component from, Component to) {
  if (is_integer(from)) return 1;
  // Fractions below one show whether a conversion to an integer truncates.
  return is_integer(to) ? 0.25
                        : std::max(smallest_normal(promised_precision(from)), smallest_normal(promised_precision(to)));
}

Matrix small_values(const MatrixType& from, Component to, Random& random) {
  Reals values = small_multiples(from.rows, from.columns, 8, 1, random);
  if (lowest(from.component) == 0 || lowest(to) == 0) values = map_grid(values, [](double x) { return std::abs(x); });
  return encode(from.component, values);
}

// A bitcast is the conversion between integers of one width.
template <bool bitcasts>
void enumerate(const Capabilities& device, Cases& cases) {
  for (const auto& [from, to] : convertible_pairs(matrix_types(device))) {
    const bool is_bitcast = is_integer(from.component) && is_integer(to.component) && from.bytes() == to.bytes();
    if (is_bitcast == bitcasts) add_conversion(device, cases.with({{"type", from}}), from, to);
  }
  cases.lacks("two suitable matrix types that differ only in their component type");
}

const Family convert{"khr.convert",
                     {.rule = "khr.convert.value bfloat16.convert[type=bf16*] bfloat16.convert[to=to_bf16] "
                              "float8.matrix[type=e*] float8.matrix[to=to_e*]",
                      .operation = BasicOperation::conversion},
                     enumerate<false>};
const Family bitcast{
    "khr.bitcast", {.rule = "khr.convert.bitcast", .operation = BasicOperation::conversion}, enumerate<true>};

}  // namespace

std::vector<std::pair<MatrixType, MatrixType>> convertible_pairs(const std::vector<MatrixType>& types) {
  std::vector<std::pair<MatrixType, MatrixType>> pairs;
  for (const MatrixType& from : types) {
    for (const MatrixType& to : types) {
      MatrixType converted = from;
      converted.component = to.component;
      if (converted == to && from != to) pairs.emplace_back(from, to);
    }
  }
  return pairs;
}

Matrix convertible_values(const MatrixType& from, Component to, Random& random) {
  const Component source = promised_precision(from.component);
  if (is_integer(source) && is_integer(to)) return full_range_integers(source, from.rows, from.columns, random);
  const double most = std::min(
      {largest(source), largest(promised_precision(to)), is_integer(source) ? std::ldexp(1.0, exact_bits) : 0x1p127});
  const int low = std::ilogb(least_magnitude(source, to));
  const bool negatives = lowest(source) < 0 && lowest(to) < 0;
  return encode(from.component, tabulate(from.rows, from.columns, [&](uint32_t, uint32_t) {
                  const auto exponent = static_cast<int>(random.between(low, std::ilogb(most)));
                  const double size = std::min(std::ldexp(1 + random.fraction(), exponent), most);
                  const double value = is_integer(source) ? std::floor(size) : rounded(source, size, Rounding::down);
                  return negatives ? random.either_sign(value) : value;
                }));
}

void add_conversion(const Capabilities& device, const Cases& cases, const MatrixType& from, const MatrixType& to) {
  Pipeline pipeline = matrix_pipeline(device, "khr/convert.comp", from)
                          .define("OPCODE", conversion_opcode(from.component, to.component));
  define_matrix(pipeline, "R", to);
  const auto add = [&](const char* name, Matrix (*make)(const MatrixType&, Component, Random&)) {
    cases.add({{"to", std::string("to_").append(name_of(to.component))}, {"data", name}}, pipeline,
              [=](Random& random) {
                const Matrix values = make(from, to.component, random);
                return Dispatch{.buffers = buffers(plain_input("in", from, {values}),
                                                   plain_output("out", to, {converted(values, to.component)}))};
              });
  };
  add("small", small_values);
  add("whole_range", convertible_values);
}

}  // namespace coopcheck
