#include "cases/support/family.hpp"
#include "reference/elementwise.hpp"
#include "reference/product.hpp"

namespace coopcheck::khr_folding {
namespace {

Matrix filled(const MatrixType& type, double value) {
  return encode(type.component, Reals(type.rows, type.columns, value));
}

Dispatch negated_constant_dispatch(const Entry& entry) {
  const Matrix a = filled(entry.a_type(), 1);
  const Matrix b = filled(entry.b_type(), -3);
  const Matrix c = filled(entry.c_type(), 1);
  Expected result = is_float(entry.result)
                        ? structure_bound(multiply_add(a, b, c), narrowest_accumulator(entry), entry.result, 1)
                        : exactly(integer_multiply_add(entry, a, b, c));
  return {.buffers = buffers(plain_output("out", entry.result_type(), {std::move(result)}))};
}

// A division sees the bits that wrapping should have dropped from its dividend.
Dispatch wrap_then_divide_dispatch(const MatrixType& type, Arithmetic step, Random& random) {
  Matrix x = full_range_integers(type.component, type.rows, type.columns, random);
  x.bits(0, 0) = (bit_mask(type.component) / 2) + 1;
  Expected result = elementwise(Arithmetic::divide, elementwise(step, x, x).ideal, filled(type, 2));
  return {.buffers = buffers(plain_input("in", type, {x}), plain_output("out", type, {std::move(result)}))};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Entry& entry : distinct_entries(device)) {
    const bool is_signed = lowest(entry.b) < 0 && lowest(entry.result) < 0;
    const double room = is_float(entry.result) ? structure_limit(narrowest_accumulator(entry)) : largest(entry.result);
    if (!has_arithmetic(entry.b) || !is_signed || (3 * entry.k) + 1 > room) continue;
    cases.add({{"form", "negated_constant"}, {"entry", entry}},
              entry_pipeline(device, "khr/folding.comp", entry).define("NEGATED_CONSTANT"),
              [=](Random&) { return negated_constant_dispatch(entry); });
  }
  for (const MatrixType& type : matrix_types(device)) {
    if (is_float(type.component)) continue;
    for (const Arithmetic step : {Arithmetic::negate, Arithmetic::add}) {
      const Pipeline pipeline = matrix_pipeline(device, "khr/folding.comp", type)
                                    .define("FIRST_STEP", step == Arithmetic::add ? "(m + m)" : "-m");
      cases.add({{"form", std::string(name_of(step)) + "_then_divide"}, {"type", type}}, pipeline,
                [=](Random& random) { return wrap_then_divide_dispatch(type, step, random); });
    }
  }
}

const Family family{"khr.folding",
                    {.rule = "khr.arithmetic.integer[form=*_then_divide] "
                             "khr.mul_add.operands[form=negated_constant] khr.mul_add.float_bounds[entry!=s*|u*]"},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_folding
