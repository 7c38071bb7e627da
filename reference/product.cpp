#include "reference/product.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"
#include "reference/interval.hpp"

namespace coopcheck {
namespace {

// sum += a·b. This is the one place where reference products are computed.
template <class T>
void add_product(Grid<T>& sum, const Grid<T>& a, const Grid<T>& b) {
  if (a.columns != b.rows || sum.rows != a.rows || sum.columns != b.columns) {
    throw SuiteError("the case multiplies matrices whose sizes do not fit");
  }
  using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto view = [](const Grid<T>& x) { return Eigen::Map<const Dense>(x.values.data(), x.rows, x.columns); };
  Eigen::Map<Dense>(sum.values.data(), sum.rows, sum.columns).noalias() += view(a) * view(b);
}

template <class T>
Grid<T> product_plus(const Grid<T>& a, const Grid<T>& b, Grid<T> c) {
  add_product(c, a, b);
  return c;
}

bool any_inexact(const Bounds& x) {
  return std::ranges::any_of(x.values, [](Interval value) { return value.low != value.high; });
}

double peak(const Reals& x) { return x.values.empty() ? 0 : std::ranges::max(x.values); }

Bounds precision_interval(const Product& product, int bits, Component stored) {
  const double step = std::ldexp(3.0, -bits);
  const bool narrowed = fraction_bits(stored) < bits;
  return tabulate(product.value.rows, product.value.columns, [&](uint32_t i, uint32_t j) {
    const double error = product.uncertainty(i, j) + (step * product.terms(i, j) * product.magnitude(i, j));
    const Interval allowed = widened(point(product.value(i, j)), error);
    return narrowed ? rounded_either_way(stored, allowed) : allowed;
  });
}

// Arithmetic modulo 2^64 is also right modulo every narrower width.
Grid<uint64_t> extended(const Matrix& x) {
  return map_grid(x.bits, [&](uint64_t bits) { return static_cast<uint64_t>(integer_value(x.type, bits)); });
}

void require_product_in_range(const Entry& entry, const Matrix& a, const Matrix& b) {
  const auto part = [](const Matrix& x, double sign) {
    return map_grid(decode(x), [=](double value) { return std::max(sign * value, 0.0); });
  };
  const Reals zero(a.rows(), b.columns());
  const Reals gains = product_plus(part(a, 1), part(b, 1), product_plus(part(a, -1), part(b, -1), zero));
  const Reals losses = product_plus(part(a, 1), part(b, -1), product_plus(part(a, -1), part(b, 1), zero));
  // Sums of 64-bit products are not exact in double, so they keep clear of the limit.
  const double margin = bytes_of(entry.result) == 8 ? 1 + 0x1p-30 : 1;
  if (peak(gains) * margin > largest(entry.result) || -peak(losses) * margin < lowest(entry.result)) {
    throw SuiteError("the case's data may overflow inside a saturating product, which is undefined");
  }
}

uint64_t saturating_sum(const Entry& entry, uint64_t product, uint64_t c) {
  __extension__ using Wide = __int128;
  const auto widen = [](Component type, uint64_t bits) {
    return is_signed_integer(type) ? Wide{integer_value(type, bits)} : Wide{bits};
  };
  const bool is_signed = is_signed_integer(entry.result);
  const Wide high = bit_mask(entry.result) >> (is_signed ? 1U : 0U);
  const Wide low = is_signed ? -high - 1 : 0;
  const Wide sum = widen(entry.result, product & bit_mask(entry.result)) + widen(entry.c, c);
  return static_cast<uint64_t>(std::clamp(sum, low, high));
}

}  // namespace

Product multiply_add(const Bounds& a, const Bounds& b, const Bounds& c) {
  const auto used = [](Interval x) { return magnitude(x) > 0 ? 1.0 : 0.0; };
  const Reals a_size = map_grid(a, magnitude);
  const Reals b_size = map_grid(b, magnitude);
  Product product{
      .value = product_plus(map_grid(a, middle), map_grid(b, middle), map_grid(c, middle)),
      .uncertainty = map_grid(c, radius),
      .magnitude = product_plus(a_size, b_size, map_grid(c, magnitude)),
      .terms = product_plus(map_grid(a, used), map_grid(b, used), Reals(c.rows, c.columns, 1)),
  };
  if (any_inexact(a)) add_product(product.uncertainty, map_grid(a, radius), b_size);
  if (any_inexact(b)) add_product(product.uncertainty, a_size, map_grid(b, radius));
  return product;
}

Product multiply_add(const Matrix& a, const Matrix& b, const Matrix& c) {
  return multiply_add(points(decode(a)), points(decode(b)), points(decode(c)));
}

Component narrowest_accumulator(const Entry& entry) {
  return fraction_bits(entry.c) < fraction_bits(entry.result) ? entry.c : entry.result;
}

Expected structure_bound(const Product& product, Component accumulator, Component stored, double unit) {
  // A hair under half a unit, so that exactly half a unit fails.
  const double allowance = unit * (0.5 - 0x1p-30);
  return {.ideal = encode(stored, product.value),
          .allowed = map_grid(product.value, [=](double value) { return widened(point(value), allowance); }),
          .policy = true,
          .structure = StructureClaim{accumulator, peak(product.magnitude) / unit, peak(product.uncertainty) / unit}};
}

Expected precision_bound(const Product& product, const Entry& entry, Component stored) {
  const int most = is_float8(entry.a) || is_float8(entry.b) ? 13 : 23;
  const int bits = std::min(fraction_bits(narrowest_accumulator(entry)), most);
  return {.ideal = encode(stored, product.value),
          .allowed = precision_interval(product, std::min(bits, 10), stored),
          .preferred = precision_interval(product, bits, stored),
          .policy = true};
}

Matrix integer_multiply_add(const Entry& entry, const Matrix& a, const Matrix& b, const Matrix& c) {
  if (entry.saturating) require_product_in_range(entry, a, b);
  const Grid<uint64_t> product = product_plus(extended(a), extended(b), Grid<uint64_t>(c.rows(), c.columns()));
  return {entry.result, tabulate(c.rows(), c.columns(), [&](uint32_t i, uint32_t j) {
            const uint64_t sum = entry.saturating
                                     ? saturating_sum(entry, product(i, j), c.bits(i, j))
                                     : product(i, j) + static_cast<uint64_t>(integer_value(c.type, c.bits(i, j)));
            return sum & bit_mask(entry.result);
          })};
}

}  // namespace coopcheck
