#include "cases/support/multiply.hpp"

#include <cmath>

#include "cases/support/family.hpp"
#include "framework/model/cap.hpp"
#include "reference/product.hpp"

namespace coopcheck {
namespace {

uint32_t stride_in_components(const MatrixType& type, Layout layout) {
  return static_cast<uint32_t>(least_placement(type, layout).stride / bytes_of(type.component));
}

// Every operand is one of the two ends of its type's range, which is where extending the wrong way shows most.
Multiply extreme_multiply(const Entry& entry, Random& random) {
  const auto extremes = [&](const MatrixType& type) {
    const uint64_t mask = bit_mask(type.component);
    const uint64_t high = is_signed_integer(type.component) ? mask / 2 : mask;
    return Matrix{type.component, tabulate(type.rows, type.columns, [&](uint32_t, uint32_t) {
                    return random.below(4) == 0 ? mask - high : high;
                  })};
  };
  Multiply data{extremes(entry.a_type()), extremes(entry.b_type()), extremes(entry.c_type()), {}};
  data.result = exactly(integer_multiply_add(entry, data.a, data.b, data.c));
  return data;
}

// One product an element and no C, so that each full-precision product is judged by itself.
Multiply single_term_multiply(const Entry& entry, Random& random) {
  Multiply data = precision_multiply(entry, random);
  const uint32_t shift = random.below(entry.k);
  data.a.bits = tabulate(entry.m, entry.k,
                         [&](uint32_t i, uint32_t k) { return k == (i + shift) % entry.k ? data.a.bits(i, k) : 0; });
  data.c.bits = Grid<uint64_t>(entry.m, entry.n);
  data.result = precision_bound(multiply_add(data.a, data.b, data.c), entry, entry.result);
  return data;
}

const Cap dense_cap{"*mul_add|kernel.gemm|kernel.packed_bias",
                    "An entry whose K is long for its accumulator gets no dense precision case.",
                    {},
                    "Its error bound would be so wide that zeros could pass."};

// The outer bound is 3·K·2^-p·S, and the largest of a tile's sums is at least about 2·S/√K. Beyond that, zero would
// pass.
bool dense_bound_has_teeth(const Entry& entry) {
  const int bits = std::min(fraction_bits(narrowest_accumulator(entry)), 10);
  return std::ldexp(3.0 * (entry.k + 1), -bits) * std::sqrt(entry.k) <= 2;
}

}  // namespace

std::string name_of(OperandLayouts operands) {
  return std::string(name_of(operands.a)).append("_").append(name_of(operands.b));
}

Pipeline multiply_pipeline(const Capabilities& device, const Entry& entry, OperandLayouts operands) {
  return entry_pipeline(device, "khr/mul_add.comp", entry)
      .define("A_LAYOUT", static_cast<uint32_t>(operands.a))
      .define("B_LAYOUT", static_cast<uint32_t>(operands.b))
      .define("A_LINE", stride_in_components(entry.a_type(), operands.a))
      .define("B_LINE", stride_in_components(entry.b_type(), operands.b));
}

Dispatch multiply_dispatch(const Entry& entry, Multiply data, OperandLayouts operands) {
  return {.buffers =
              buffers(input("a", data.a, addresses_of(entry.a_type(), least_placement(entry.a_type(), operands.a))),
                      input("b", data.b, addresses_of(entry.b_type(), least_placement(entry.b_type(), operands.b))),
                      plain_input("c", entry.c_type(), {data.c}),
                      plain_output("out", entry.result_type(), {std::move(data.result)}))};
}

void add_multiplies(const Cases& cases, const Pipeline& pipeline, const Entry& entry, OperandLayouts operands) {
  const auto add = [&](const char* name, Multiply (*make)(const Entry&, Random&)) {
    cases.add({{"data", name}}, pipeline,
              [=](Random& random) { return multiply_dispatch(entry, make(entry, random), operands); });
  };
  if (is_float(entry.result)) {
    add("structure", structure_multiply);
    if (dense_bound_has_teeth(entry)) add("precision", precision_multiply);
    add("single_term", single_term_multiply);
  } else if (entry.saturating) {
    add("in_range", structure_multiply);
  } else {
    add("full_range", structure_multiply);
    add("extremes", extreme_multiply);
  }
}

}  // namespace coopcheck
