#include "cases/kernel/operands.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cases/support/family.hpp"
#include "reference/product.hpp"

namespace coopcheck {

std::vector<uint32_t> permutation(uint32_t size, Random& random) {
  std::vector<uint32_t> order(size);
  std::iota(order.begin(), order.end(), 0U);
  random.shuffle(order);
  return order;
}

Sparsity deal_terms(const Sizes& sizes, uint32_t wanted, uint32_t most, Random& random) {
  // The rows of X fall into p classes and those of W into q, and each k is dealt to one pair of classes.
  const uint32_t pairs = tiles_in(sizes.k, wanted);
  const uint32_t even_share = std::min(sizes.m, static_cast<uint32_t>(std::ceil(std::sqrt(pairs))));
  const uint32_t q = std::min(sizes.n, tiles_in(pairs, even_share));
  const uint32_t p = std::min(sizes.m, tiles_in(pairs, q));
  const uint32_t terms = std::min(most, tiles_in(sizes.k, p * q));
  const std::vector<uint32_t> turn = permutation(sizes.k, random);
  const auto in_x = [&](uint32_t row, uint32_t k) -> uint8_t { return turn[k] % p == row % p ? 1 : 0; };
  const auto in_w = [&](uint32_t row, uint32_t k) -> uint8_t {
    return turn[k] / p % q == row % q && turn[k] < terms * p * q ? 1 : 0;
  };
  return {tabulate(sizes.m, sizes.k, in_x), tabulate(sizes.n, sizes.k, in_w), terms};
}

Reals masked(const Reals& values, const Grid<uint8_t>& kept) {
  return tabulate(kept.rows, kept.columns, [&](uint32_t i, uint32_t j) { return kept(i, j) != 0 ? values(i, j) : 0; });
}

Reals one_hot(uint32_t size, Random& random) {
  const std::vector<uint32_t> columns = permutation(size, random);
  const Reals values = decode(dense_floats(Component::f32, 1, size, -2, 2, random));
  Reals matrix(size, size);
  for (uint32_t row = 0; row < size; ++row) matrix(row, columns[row]) = values(0, row);
  return matrix;
}

Matrix zero_padded(const Matrix& matrix, const MatrixType& tile) {
  const uint32_t rows = tiles_in(matrix.rows(), tile.rows) * tile.rows;
  const uint32_t columns = tiles_in(matrix.columns(), tile.columns) * tile.columns;
  return {matrix.type, tabulate(rows, columns, [&](uint32_t i, uint32_t j) {
            return i < matrix.rows() && j < matrix.columns() ? matrix.bits(i, j) : 0;
          })};
}

Matrix first_row_repeated(const Matrix& matrix, uint32_t rows) {
  return {matrix.type, tabulate(rows, matrix.columns(), [&](uint32_t, uint32_t j) { return matrix.bits(0, j); })};
}

bool multiplies_f16(const Entry& entry) {
  return entry.a == Component::f16 && entry.b == Component::f16 && entry.c == entry.result &&
         (entry.c == Component::f32 || entry.c == Component::f16) && !entry.saturating;
}

bool has_structure_data(const Entry& entry) {
  if (is_integer(entry.result)) return !entry.saturating || 2.0 * entry.k < largest(entry.result);
  // A quarter of the limit is left for c, and fp8 inputs lower any limit to 256.
  const double terms = 0.75 * std::min(structure_limit(narrowest_accumulator(entry)), 256.0);
  return entry.k <= terms * std::max(entry.m, entry.n);
}

bool has_precision_data(const Entry& entry) {
  if (is_integer(entry.result)) return false;
  const int bits = std::min(fraction_bits(narrowest_accumulator(entry)), 10);
  return std::ldexp(3.0 * (entry.k + 1), -bits) < 0.45;
}

bool rejects_zeros(const Expected& expected) {
  if (expected.allowed.values.empty()) {
    return std::ranges::any_of(expected.ideal.bits.values, [](uint64_t bits) { return bits != 0; });
  }
  return std::ranges::any_of(expected.allowed.values, [](Interval allowed) { return !allowed.contains(0); });
}

bool lines_may_abut(const MatrixType& type, Layout layout) {
  return line_bytes(type, layout) % required_alignment(type, layout) == 0;
}

}  // namespace coopcheck
