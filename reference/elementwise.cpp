#include "reference/elementwise.hpp"

#include <cmath>

#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"
#include "reference/interval.hpp"

namespace coopcheck {
namespace {

uint64_t integer_quotient(Component type, uint64_t x, uint64_t y) {
  const uint64_t mask = bit_mask(type);
  const bool is_signed = is_signed_integer(type);
  if (y == 0 || (is_signed && y == mask && x == (mask / 2) + 1)) throw SuiteError("the case's division is undefined");
  return is_signed ? static_cast<uint64_t>(integer_value(type, x) / integer_value(type, y)) : x / y;
}

uint64_t integer_result(Arithmetic operation, Component type, uint64_t x, uint64_t y) {
  switch (operation) {
    case Arithmetic::add: return x + y;
    case Arithmetic::subtract: return x - y;
    case Arithmetic::divide: return integer_quotient(type, x, y);
    case Arithmetic::negate: return 0 - x;
    default: return x * y;
  }
}

Interval float_result(Arithmetic operation, Component type, Interval x, Interval y) {
  switch (operation) {
    case Arithmetic::add: return rounded_either_way(type, x + y);
    case Arithmetic::subtract: return rounded_either_way(type, x - y);
    case Arithmetic::divide: return divided(type, x, y);
    case Arithmetic::negate: return rounded_either_way(type, -x);
    default: return rounded_either_way(type, x * y);
  }
}

uint64_t truncated(Component to, double value) {
  const bool fits = value >= lowest(to) && std::trunc(value) <= largest(to);
  if (!fits) throw SuiteError("the case's conversion is undefined");
  return encode(to, std::trunc(value));
}

}  // namespace

std::string_view name_of(Arithmetic operation) {
  constexpr std::array<std::string_view, all_arithmetic.size()> names{"add", "sub", "mul", "div", "negate", "scale"};
  return names[static_cast<size_t>(operation)];
}

Expected elementwise(Arithmetic operation, const Matrix& x, const Matrix& y) {
  const Component type = x.type;
  const auto second = [&](uint32_t i, uint32_t j) {
    return operation == Arithmetic::scale ? y.bits(0, 0) : y.bits(i, j);
  };
  if (is_integer(type)) {
    return exactly({type, tabulate(x.rows(), x.columns(), [&](uint32_t i, uint32_t j) {
                      return integer_result(operation, type, x.bits(i, j), second(i, j)) & bit_mask(type);
                    })});
  }
  return within(type, tabulate(x.rows(), x.columns(), [&](uint32_t i, uint32_t j) {
                  return float_result(operation, type, point(decode(type, x.bits(i, j))),
                                      point(decode(type, second(i, j))));
                }));
}

Expected converted(const Matrix& x, Component to) {
  if (is_float(to)) {
    return within(to, map_grid(decode(x), [=](double value) { return rounded_either_way(to, point(value)); }));
  }
  if (is_float(x.type)) return exactly({to, map_grid(decode(x), [=](double value) { return truncated(to, value); })});
  const Component source = integer_component(bytes_of(x.type), is_signed_integer(x.type) || is_signed_integer(to));
  return exactly({to, map_grid(x.bits, [=](uint64_t bits) {
                    return static_cast<uint64_t>(integer_value(source, bits)) & bit_mask(to);
                  })});
}

}  // namespace coopcheck
