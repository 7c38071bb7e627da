#include "cases/kernel/q4_data.hpp"

#include <cmath>

#include "cases/support/family.hpp"
#include "reference/product.hpp"

namespace coopcheck {
namespace {

Product product_of(const Sizes& sizes, const Bytes& planes, const Reals& x) {
  const Bounds staged_x = map_grid(x, [](double value) { return rounded_either_way(Component::f16, point(value)); });
  const Bounds weights = decode_q4_planes(planes, sizes.n, sizes.k / q4_group_size);
  return multiply_add(staged_x, transposed(weights), Bounds(sizes.m, sizes.n));
}

// exp2 may leave each weight wrong by 2^-10 of its size. With an f32 accumulator, S up to 240 keeps that under a
// quarter of a unit. An f16 accumulator must then round the sums, and the precision bound allows T terms an error of
// 3·(T + 1)·2^-10·S. Both together stay under half a unit while S·(3·T + 4) < 512.
uint32_t wanted_terms(const Entry& entry) { return entry.result == Component::f16 ? 3 : 30; }
uint32_t most_terms(const Entry& entry) { return entry.result == Component::f16 ? 12 : 240; }
uint32_t most_units(const Entry& entry, uint32_t terms) {
  return entry.result == Component::f16 ? 511 / ((3 * terms) + 4) : 240;
}

// Whole weights of a magnitude up to `most`. A row has two neighbouring codes and a step of 1, so that any other code
// gives a weight that is far off. The rows take turns at the lowest codes, the highest and some between.
Q4Planes whole_weights(const Grid<uint8_t>& kept, uint32_t most, Random& random) {
  Q4Planes planes{Grid<uint32_t>(kept.rows, kept.columns, 8), {}, {kept.rows, kept.columns / q4_group_size}};
  for (uint32_t row = 0; row < kept.rows; ++row) {
    const uint32_t low_code = std::array{0U, 30U, random.below(31)}[row % 3];
    const bool rising = random.coin();
    planes.rows.push_back(rising ? Q4Planes::Row{0.0 - low_code, 1} : Q4Planes::Row{low_code + 1.0, -1});
    uint32_t exponent = 0;
    for (uint32_t column = 0; column < kept.columns; ++column) {
      if (column % q4_group_size == 0) {
        exponent = random.below(std::min(most, 2U));
        planes.codes(row, column / q4_group_size) = low_code + (rising ? exponent : 1 - exponent);
      }
      if (kept(row, column) == 0) continue;
      const uint32_t size = 1 + random.below(std::min(most >> exponent, 8U));
      planes.nibbles(row, column) = size == 8 || random.coin() ? 8 - size : 8 + size;
    }
  }
  return planes;
}

// Any nibbles and codes, with scales from 2^-8 to 2^2. Neighbouring codes differ by at least 4%.
Q4Planes dense_weights(const Sizes& sizes, Random& random) {
  Q4Planes planes;
  planes.nibbles = tabulate(sizes.n, sizes.k, [&](uint32_t, uint32_t) { return random.below(16); });
  planes.codes = tabulate(sizes.n, sizes.k / q4_group_size, [&](uint32_t, uint32_t) { return random.below(32); });
  planes.nibbles.values.front() = planes.codes.values.front() = 0;
  planes.nibbles.values.back() = 15;
  planes.codes.values.back() = 31;
  for (uint32_t row = 0; row < sizes.n; ++row) {
    const double step = random.either_sign((1 + (3 * random.fraction())) / 16);
    const double base = (step > 0 ? -8 : 0) + (2 * random.fraction());
    // A base near zero could be subnormal, which may be flushed.
    planes.rows.push_back({rounded(Component::f16, std::round(base * 256) / 256), rounded(Component::f16, step)});
  }
  return planes;
}

Q4Data precision_data(const Entry& entry, const Sizes& sizes, Reals x, Random& random) {
  Q4Data data{.planes = pack_q4_planes(dense_weights(sizes, random)), .x = std::move(x)};
  data.result = precision_bound(product_of(sizes, data.planes, data.x), entry, Component::f32);
  return data;
}

}  // namespace

uint32_t q4_groups(const Entry& entry, const Sizes& wanted) {
  return std::clamp(wanted.m * wanted.n * most_terms(entry) / q4_group_size, 1U, wanted.k);
}

Q4Data q4_structure_data(const Entry& entry, const Sizes& sizes, Random& random) {
  constexpr double unit = 0.5;
  const Sparsity kept = deal_terms(sizes, wanted_terms(entry), most_terms(entry), random);
  const uint32_t term_most = most_units(entry, kept.terms) / kept.terms;
  const uint32_t x_most = std::clamp(term_most / 8, 1U, 3U);
  Q4Data data{.planes = pack_q4_planes(whole_weights(kept.w, term_most / x_most, random))};
  data.x = masked(small_multiples(sizes.m, sizes.k, x_most, unit, random), kept.x);
  data.result = structure_bound(product_of(sizes, data.planes, data.x), entry.result, Component::f32, unit);
  return data;
}

Q4Data q4_one_hot_data(const Entry& entry, const Sizes& sizes, Random& random) {
  return precision_data(entry, sizes, one_hot(sizes.k, random), random);
}

Q4Data q4_dense_data(const Entry& entry, const Sizes& sizes, Random& random) {
  return precision_data(entry, sizes, decode(dense_floats(Component::f32, sizes.m, sizes.k, -2, 2, random)), random);
}

}  // namespace coopcheck
