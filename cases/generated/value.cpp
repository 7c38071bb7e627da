#include "cases/generated/value.hpp"

#include <algorithm>
#include <cmath>

#include "framework/model/number_format.hpp"
#include "reference/elementwise.hpp"
#include "reference/interval.hpp"
#include "reference/product.hpp"

namespace coopcheck::generator {
namespace {

double widest(Component integer) { return std::max(largest(integer), -lowest(integer)); }

// Call it before the elements are computed. Integers wrap, which is defined; floats must stay whole and judgeable.
Value bounded(const MatrixType& type, double peak, double error) {
  const Component component = type.component;
  if (is_integer(component)) return {type, peak > largest(component) ? widest(component) : peak};
  const double every_whole_number = std::ldexp(2.0, fraction_bits(component));
  require(peak <= (error > 0 ? structure_limit(component) : every_whole_number), "a value passes its structure limit");
  require(error < 0.5, "errors may add up to half a unit");
  return {type, peak, error};
}

// An operation on whole numbers is exact. On others it may round either way.
Value rounded_once(const MatrixType& type, double peak, double error) {
  return bounded(type, peak, error > 0 ? error + std::ldexp(peak + 1, -fraction_bits(type.component)) : 0);
}

Arithmetic arithmetic_of(Operator op) {
  switch (op) {
    case Operator::add: return Arithmetic::add;
    case Operator::subtract: return Arithmetic::subtract;
    case Operator::divide: return Arithmetic::divide;
    case Operator::negate: return Arithmetic::negate;
    default: return Arithmetic::multiply;
  }
}

double product_error(const Value& x, const Value& y) {
  return (x.error * y.peak) + (x.peak * y.error) + (x.error * y.error);
}

Value combined_bounds(Operator op, const Value& x, const Value& y) {
  const Component component = x.type.component;
  if ((op == Operator::subtract || op == Operator::negate) && lowest(component) == 0)
    return {x.type, widest(component)};
  switch (op) {
    case Operator::add:
    case Operator::subtract: return rounded_once(x.type, x.peak + y.peak, x.error + y.error);
    case Operator::negate: return bounded(x.type, x.peak, x.error);
    case Operator::divide:
      require(is_integer(component) ? y.peak > 0 : y.peak == 1, "a division is undefined, or gives fractions");
      if (is_integer(component)) return {x.type, x.peak};
      return bounded(x.type, x.peak, x.error + std::ldexp(2.5 * (x.peak + 1), -fraction_bits(component)));
    default: return rounded_once(x.type, x.peak * y.peak, product_error(x, y));
  }
}

Value converted_bounds(const MatrixType& type, const Value& x) {
  const Component from = x.type.component;
  const Component to = type.component;
  if (is_float(to)) return rounded_once(type, x.peak, x.error);
  if (is_float(from)) {
    require(x.error == 0, "an inexact value is converted to an integer");
    require(is_signed_integer(to) && x.peak <= largest(to), "a float may not fit in an integer");
  }
  const bool reinterprets = is_integer(from) && is_signed_integer(from) != is_signed_integer(to);
  return bounded(type, reinterprets ? widest(to) : x.peak, 0);
}

}  // namespace

void require(bool holds, const char* problem) {
  if (!holds) throw Invalid(problem);
}

double input_peak(const MatrixType& type) {
  if (is_integer(type.component)) return bytes_of(type.component) == 1 ? widest(type.component) : 100;
  // Small factors leave room for several multiplies in a row.
  return type.use == Use::a ? 1 : (type.use == Use::b ? 2 : 7);
}

Value constant(const MatrixType& type, uint32_t number, bool with_elements) {
  require(number <= largest(type.component), "a scalar does not fit its type");
  Value result = bounded(type, number, 0);
  if (with_elements) result.elements = {type.component, {type.rows, type.columns, encode(type.component, number)}};
  return result;
}

Value combined(Operator op, const Value& x, const Value& y) {
  require(has_arithmetic(x.type.component), "the type has no arithmetic");
  Value result = combined_bounds(op, x, y);
  if (!x.elements || !y.elements) return result;
  const bool negates = op == Operator::divide && is_float(x.type.component);
  result.elements = elementwise(negates ? Arithmetic::negate : arithmetic_of(op), *x.elements, *y.elements).ideal;
  return result;
}

Value multiplied(const Entry& entry, const Value& a, const Value& b, const Value& c, bool heeds_wrap) {
  const double products = entry.k * a.peak * b.peak;
  const double peak = products + c.peak;
  const bool with_elements = a.elements && b.elements && c.elements;
  if (is_integer(entry.result)) {
    require(!entry.saturating || products <= largest(entry.result), "a saturating product may overflow");
    const bool wraps = !is_signed_integer(entry.result) && (is_signed_integer(entry.a) || is_signed_integer(entry.b));
    Value result = bounded(c.type, wraps && heeds_wrap ? widest(entry.result) : peak, 0);
    if (with_elements) result.elements = integer_multiply_add(entry, *a.elements, *b.elements, *c.elements);
    return result;
  }
  // A multiply whose sums reach the structure limit may be off by a quarter of a unit, and a smaller one in proportion.
  const double own_error = (peak + 1) / (4 * structure_limit(entry.result));
  Value result = bounded(c.type, peak, (entry.k * product_error(a, b)) + c.error + own_error);
  if (with_elements) result.elements = encode(entry.result, multiply_add(*a.elements, *b.elements, *c.elements).value);
  return result;
}

Value converted_to(const MatrixType& type, const Value& x) {
  if (type.component == x.type.component) return moved_to(type, x, false);
  Value result = converted_bounds(type, x);
  if (x.elements) result.elements = converted(*x.elements, type.component).ideal;
  return result;
}

Value moved_to(const MatrixType& type, const Value& x, bool transposes) {
  return {type, x.peak, x.error, transposes && x.elements ? transposed(*x.elements) : x.elements};
}

Value reduced(const MatrixType& type, const Value& x, Reduction reduction, bool maximum) {
  // The block of the source that one element of the result combines.
  const bool pooled = reduction == Reduction::two_by_two;
  const uint32_t rows = pooled ? 2 : (reduction == Reduction::row ? 1 : x.type.rows);
  const uint32_t columns = pooled ? 2 : (reduction == Reduction::column ? 1 : x.type.columns);
  require(maximum || x.error == 0, "inexact values are summed in an open order");
  Value result = bounded(type, maximum ? x.peak : x.peak * rows * columns, x.error);
  if (!x.elements) return result;
  const Reals source = decode(*x.elements);
  const Reals blocks = tabulate(source.rows / rows, source.columns / columns, [&](uint32_t i, uint32_t j) {
    double total = maximum ? -x.peak : 0;
    for (uint32_t k = 0; k < rows * columns; ++k) {
      const double next = source((i * rows) + (k / columns), (j * columns) + (k % columns));
      total = maximum ? std::max(total, next) : total + next;
    }
    return total;
  });
  result.elements = encode(type.component, tabulate(type.rows, type.columns, [&](uint32_t i, uint32_t j) {
                             return blocks(i % blocks.rows, j % blocks.columns);
                           }));
  return result;
}

Value corner_of(const Value& x, uint32_t rows, uint32_t columns) {
  Value corner = x;
  if (!x.elements) return corner;
  const Matrix& all = *x.elements;
  corner.elements = {all.type, tabulate(rows, columns, [&](uint32_t i, uint32_t j) { return all.bits(i, j); })};
  return corner;
}

Value position_pattern(const MatrixType& type, uint32_t shift, bool with_elements) {
  Value result = bounded(type, 4, 0);
  if (!with_elements) return result;
  result.elements = encode(type.component, tabulate(type.rows, type.columns, [&](uint32_t row, uint32_t column) {
                             return static_cast<double>(((3 * row) + column + shift) % 5);
                           }));
  return result;
}

Expected expectation(const Value& x) {
  require(x.elements.has_value(), "a value without elements is judged");
  const Matrix elements = x.elements.value_or(Matrix{});
  if (is_integer(elements.type)) return exactly(elements);
  const Reals values = decode(elements);
  // An interval, unlike bits, lets a zero have either sign.
  if (x.error == 0) return within(elements.type, points(values));
  const Product sums{.value = values, .magnitude = Reals(1, 1, x.peak)};
  return structure_bound(sums, elements.type, elements.type, 1);
}

}  // namespace coopcheck::generator
