#include "cases/support/data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cases/support/placement.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"
#include "reference/interval.hpp"
#include "reference/product.hpp"

namespace coopcheck {
namespace {

bool is_plain_value(Component type, uint64_t bits) {
  if (is_integer(type)) return bits != 0;
  const double size = std::abs(decode(type, bits));
  return std::isfinite(size) && size >= smallest_normal(type);
}

// Keeps `kept` elements in each row, dealt so that every column has its turn before any has a second.
void thin_rows(Reals& matrix, uint32_t kept, Random& random) {
  std::vector<uint32_t> columns(matrix.columns);
  std::iota(columns.begin(), columns.end(), 0U);
  random.shuffle(columns);
  for (uint32_t row = 0; row < matrix.rows; ++row) {
    for (size_t i = kept; i < columns.size(); ++i)
      matrix(row, columns[((size_t{row} * kept) + i) % columns.size()]) = 0;
  }
}

// The end of the run of whole numbers that a float type holds exactly.
uint32_t exact_whole_numbers(Component type) { return 2U << static_cast<unsigned>(std::min(fraction_bits(type), 16)); }

Multiply float_structure(const Entry& entry, Random& random) {
  const Component accumulator = narrowest_accumulator(entry);
  // With fp8 inputs even the sums stay finite in fp8.
  const double most = is_float8(entry.a) || is_float8(entry.b) ? 256 : 2048;
  const auto limit = static_cast<uint32_t>(std::min(structure_limit(accumulator), most));
  const uint32_t c_most = limit / 8;
  const uint32_t budget = limit - c_most;
  // The operand with more lines is the sparse one, with enough terms in each line for every k to contribute.
  const auto fewest_terms = static_cast<uint32_t>(ceil_divide(entry.k, std::max(entry.m, entry.n)));
  const uint32_t terms = std::clamp(budget / 6, fewest_terms, entry.k);
  if (terms > budget) throw SuiteError("the case's k is too long for every term to count in so few outputs");
  const auto a_most = std::min(static_cast<uint32_t>(std::sqrt(budget / terms)), exact_whole_numbers(entry.a));
  const uint32_t b_most = std::min(budget / terms / a_most, exact_whole_numbers(entry.b));

  constexpr double operand_unit = 0.5;
  constexpr double unit = structure_unit;
  static_assert(unit == operand_unit * operand_unit);
  Reals a = small_multiples(entry.m, entry.k, a_most, operand_unit, random);
  Reals b_transposed = small_multiples(entry.n, entry.k, b_most, operand_unit, random);
  const Reals c = small_multiples(entry.m, entry.n, c_most, unit, random);
  thin_rows(entry.m >= entry.n ? a : b_transposed, terms, random);

  Multiply multiply{encode(entry.a, a), encode(entry.b, transposed(b_transposed)), encode(entry.c, c), {}};
  multiply.result = structure_bound(multiply_add(multiply.a, multiply.b, multiply.c), accumulator, entry.result, unit);
  return multiply;
}

// Non-zero integers of a magnitude up to `most`, and negative only if `may_be_negative`.
Matrix bounded_integers(Component type, uint32_t rows, uint32_t columns, double most, bool may_be_negative,
                        Random& random) {
  const auto high = static_cast<int64_t>(std::clamp(most, 1.0, std::min(largest(type), 0x1p52)));
  const auto low = may_be_negative ? static_cast<int64_t>(std::max({lowest(type), -most, -0x1p52})) : 0;
  return encode(type, tabulate(rows, columns, [&](uint32_t, uint32_t) {
                  const int64_t value = random.between(low, high);
                  return static_cast<double>(value == 0 ? high : value);
                }));
}

Multiply integer_structure(const Entry& entry, Random& random) {
  Multiply multiply;
  if (entry.saturating) {
    // Half of the range for the product and half for c. An unsigned result leaves no room for a negative product.
    const double half = std::floor(largest(entry.result) / 2);
    const bool negatives = is_signed_integer(entry.result);
    const double a_most = std::clamp(std::floor(std::sqrt(half / entry.k)), 1.0, largest(entry.a) + 1);
    const double b_most = std::max(std::floor(half / entry.k / a_most), 1.0);
    multiply.a = bounded_integers(entry.a, entry.m, entry.k, a_most, negatives, random);
    multiply.b = bounded_integers(entry.b, entry.k, entry.n, b_most, negatives, random);
    multiply.c = bounded_integers(entry.c, entry.m, entry.n, half, negatives, random);
  } else {
    multiply.a = full_range_integers(entry.a, entry.m, entry.k, random);
    multiply.b = full_range_integers(entry.b, entry.k, entry.n, random);
    multiply.c = full_range_integers(entry.c, entry.m, entry.n, random);
  }
  multiply.result = exactly(integer_multiply_add(entry, multiply.a, multiply.b, multiply.c));
  return multiply;
}

}  // namespace

Matrix distinct_values(Component type, uint32_t rows, uint32_t columns, Random& random) {
  // A counter through a bijection of the type's bits, with a new bijection each time that the counter wraps.
  const uint64_t mask = bit_mask(type);
  uint64_t counter = 0;
  uint64_t start = 0;
  uint64_t factor = 0;
  const auto next_pattern = [&] {
    if ((counter & mask) == 0) {
      start = random.bits();
      factor = random.bits() | 1U;
    }
    const uint64_t spread = ((start + counter++) * 0x9e3779b97f4a7c15U) & mask;
    return ((spread ^ (spread >> (bits_of(type) / 2))) * factor) & mask;
  };
  return {type, tabulate(rows, columns, [&](uint32_t, uint32_t) {
            uint64_t bits = next_pattern();
            while (!is_plain_value(type, bits)) bits = next_pattern();
            return bits;
          })};
}

Matrix full_range_integers(Component type, uint32_t rows, uint32_t columns, Random& random) {
  const uint64_t mask = bit_mask(type);
  const std::array<uint64_t, 4> extremes{mask, mask / 2, (mask / 2) + 1, 1};
  return {type, tabulate(rows, columns, [&](uint32_t, uint32_t) {
            const uint32_t choice = random.below(8 * extremes.size());
            return choice < extremes.size() ? extremes[choice] : random.bits() & mask;
          })};
}

Reals small_multiples(uint32_t rows, uint32_t columns, uint32_t most, double unit, Random& random) {
  return tabulate(rows, columns,
                  [&](uint32_t, uint32_t) { return random.either_sign((1 + random.below(most)) * unit); });
}

Matrix dense_floats(Component type, uint32_t rows, uint32_t columns, int low, int high, Random& random) {
  return {type, tabulate(rows, columns, [&](uint32_t, uint32_t) {
            const auto exponent = static_cast<int>(random.between(low, high - 1));
            return encode(type, random.either_sign(std::ldexp(1 + random.fraction(), exponent)));
          })};
}

Multiply structure_multiply(const Entry& entry, Random& random) {
  return is_float(entry.result) ? float_structure(entry, random) : integer_structure(entry, random);
}

Multiply precision_multiply(const Entry& entry, Random& random) {
  Multiply multiply{dense_floats(entry.a, entry.m, entry.k, -3, 1, random),
                    dense_floats(entry.b, entry.k, entry.n, -3, 1, random),
                    dense_floats(entry.c, entry.m, entry.n, -3, 2, random),
                    {}};
  multiply.result = precision_bound(multiply_add(multiply.a, multiply.b, multiply.c), entry, entry.result);
  return multiply;
}

}  // namespace coopcheck
