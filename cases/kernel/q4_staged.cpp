// A staged GEMM with 4-bit weights: Y (m×n) = X (m×k) · Wᵀ.
#include <cmath>

#include "cases/kernel/operands.hpp"
#include "cases/kernel/staging.hpp"
#include "cases/support/family.hpp"
#include "reference/product.hpp"
#include "reference/q4_planes.hpp"

namespace coopcheck {
namespace {

struct Data {
  Bytes planes;
  Reals x;
  Expected result;
};

bool rejects_zeros(const Data& data) { return coopcheck::rejects_zeros(data.result); }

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

Data structure_data(const Entry& entry, const Sizes& sizes, Random& random) {
  constexpr double unit = 0.5;
  const Sparsity kept = deal_terms(sizes, wanted_terms(entry), most_terms(entry), random);
  const uint32_t term_most = most_units(entry, kept.terms) / kept.terms;
  const uint32_t x_most = std::clamp(term_most / 8, 1U, 3U);
  Data data{.planes = pack_q4_planes(whole_weights(kept.w, term_most / x_most, random))};
  data.x = masked(small_multiples(sizes.m, sizes.k, x_most, unit, random), kept.x);
  data.result = structure_bound(product_of(sizes, data.planes, data.x), entry.result, Component::f32, unit);
  return data;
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

Data precision_data(const Entry& entry, const Sizes& sizes, Reals x, Random& random) {
  Data data{.planes = pack_q4_planes(dense_weights(sizes, random)), .x = std::move(x)};
  data.result = precision_bound(product_of(sizes, data.planes, data.x), entry, Component::f32);
  return data;
}

Data one_hot_data(const Entry& entry, const Sizes& sizes, Random& random) {
  return precision_data(entry, sizes, one_hot(sizes.k, random), random);
}

Data dense_data(const Entry& entry, const Sizes& sizes, Random& random) {
  return precision_data(entry, sizes, decode(dense_floats(Component::f32, sizes.m, sizes.k, -2, 2, random)), random);
}

Dispatch dispatch_of(const Staging& staging, const Sizes& sizes, Data data) {
  return {
      .buffers = buffers(Buffer{.name = "w", .bytes = std::move(data.planes)},
                         input("x", encode(Component::f32, data.x), packed_addresses(Component::f32, sizes.m, sizes.k)),
                         output("y", std::move(data.result), packed_addresses(Component::f32, sizes.m, sizes.n)),
                         uniform_buffer("sizes", {sizes.m, sizes.n, sizes.k})),
      .workgroups = staging.workgroups(sizes)};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Staging& staging : stagings(device, 4)) {
    const Entry& entry = staging.entry;
    const Pipeline pipeline = staged_pipeline(device, "kernel/q4_staged.comp", staging);
    const auto add = [&](const char* kind, auto make_data, uint32_t tokens, uint32_t rows, uint32_t groups, Tier tier) {
      const Sizes sizes{tokens, rows, groups * q4_group_size};
      const auto prepare = [=](Random& random) {
        return dispatch_of(staging, sizes, draw_telling([&] { return make_data(staging.entry, sizes, random); }));
      };
      cases.add({entry, staging, kind, sizes}, pipeline, prepare, tier);
    };

    const std::vector<uint32_t> tokens = edges_around({entry.m, staging.tokens()});
    for (const SweepPoint& at : output_sweep(tokens, edges_around({entry.n, staging.rows()}), 9)) {
      // Few outputs have room for few groups, if every k is to contribute.
      const uint32_t room = std::max(at.sizes.m * at.sizes.n * most_terms(entry) / q4_group_size, 1U);
      add("edges", structure_data, at.sizes.m, at.sizes.n, std::min(at.sizes.k, room), at.tier);
    }
    // Codes straddle bytes at every phase.
    for (uint32_t groups = 1; groups <= 9; ++groups) {
      add("groups", structure_data, staging.tokens(), staging.rows() + 3, groups, Tier::full);
      add("one_hot", one_hot_data, groups * q4_group_size, staging.rows(), groups,
          groups == 2 ? Tier::quick : Tier::full);
    }
    add("grid", structure_data, (2 * staging.tokens()) + 1, (2 * staging.rows()) + 1, 2, Tier::full);
    add("long", structure_data, staging.tokens(), staging.rows(), 4096 / q4_group_size, Tier::full);
    add("dense", dense_data, entry.m, entry.n, 1, Tier::quick);
  }
}

const Family family{"kernel.q4_staged",
                    {.rule = "SPV_KHR_cooperative_matrix, OpCooperativeMatrixMulAddKHR, on operands staged in shared "
                             "memory; the float bounds are coopcheck's policy",
                     .quick = Coverage::values},
                    enumerate};

}  // namespace
}  // namespace coopcheck
