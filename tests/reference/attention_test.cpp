#include "reference/attention.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "framework/model/device/random.hpp"
#include "framework/model/number_format.hpp"
#include "reference/interval.hpp"

namespace coopcheck::attention_test {
namespace {

using enum Component;

constexpr uint32_t depth = 16;
constexpr uint32_t block = 16;

Entry entry_with(Component accumulator) { return {.a = f16, .b = f16, .c = accumulator, .result = accumulator}; }

// Each key has `value_terms` values that are not zero. Query i sees the keys from 7·i on.
Attention draw(uint32_t keys, uint32_t value_terms, Random& random) {
  const auto sparse = [&](uint32_t rows, uint32_t terms) {
    return tabulate(rows, depth, [&](uint32_t row, uint32_t column) {
      return (row + column) % depth < terms ? rounded(f16, random.either_sign(1 + (random.fraction() / 2))) : 0.0;
    });
  };
  const Reals mask = tabulate(4, keys, [](uint32_t i, uint32_t j) { return j >= 7 * i ? visible_bias : hidden_bias; });
  return {sparse(4, 2), sparse(keys, depth), sparse(keys, value_terms), mask, 0.25};
}

// One output of an online softmax that rounds every step the same way, and flushes subnormals.
double simulate(const Attention& head, uint32_t query, uint32_t column, Component accumulator, Rounding rounding) {
  const auto to = [=](Component type, double x) {
    return std::abs(x) < smallest_normal(type) ? 0 : rounded(type, x, rounding);
  };
  const auto exponent = [&](uint32_t key) {
    double score = 0;
    for (uint32_t i = 0; i < depth; ++i)
      score = to(accumulator, score + to(accumulator, head.q(query, i) * head.k(key, i)));
    return to(f32, (score * head.scale) + head.mask(query, key));
  };
  double peak = -100;
  double total = 0;
  double sum = 0;
  for (uint32_t first = 0; first < head.k.rows; first += block) {
    const uint32_t end = std::min(first + block, head.k.rows);
    const double old_peak = peak;
    for (uint32_t key = first; key < end; ++key) peak = std::max(peak, exponent(key));
    const double decay = to(f32, std::exp2(to(f32, old_peak - peak)));
    total = to(f32, total * decay);
    sum = to(accumulator, sum * to(accumulator, decay));
    for (uint32_t key = first; key < end; ++key) {
      const double weight = to(f32, std::exp2(to(f32, exponent(key) - peak)));
      total = to(f32, total + weight);
      sum = to(accumulator, sum + to(accumulator, to(f16, weight) * head.v(key, column)));
    }
  }
  return to(f32, sum / total);
}

TEST(Attention, PrefersWhatADeviceThatRoundsOneWayGives) {
  Random random(1);
  for (const Component accumulator : {f16, f32}) {
    for (const Rounding rounding : {Rounding::down, Rounding::up}) {
      const Attention head = draw(45, 1, random);
      const Bounds preferred = attend(head, entry_with(accumulator), block).output.preferred;
      for (uint32_t i = 0; i < preferred.values.size(); ++i) {
        EXPECT_TRUE(preferred.values[i].contains(simulate(head, i / depth, i % depth, accumulator, rounding))) << i;
      }
    }
  }
}

TEST(Attention, WeighsValuesByTwoToTheirScores) {
  Attention head{Reals(1, 1, 1), Reals(3, 1), Reals(3, 1), Reals(1, 3, visible_bias), 0.5};
  head.k.values = {0, 2, 4};
  head.v.values = {3, 6, 100};
  head.mask(0, 2) = hidden_bias;
  const Attended result = attend(head, entry_with(f32), block);
  EXPECT_NEAR(decode(result.output.ideal)(0, 0), (3 + (2 * 6)) / 3.0, 1e-3);
  EXPECT_NEAR(decode(result.peaks.ideal)(0, 0), visible_bias + 1, 1e-5);
  EXPECT_LT(radius(result.output.allowed(0, 0)), 0.15);
}

TEST(Attention, ShowsEveryKeyOnlyIfTheValuesAreSparse) {
  Random random(1);
  const Attention sparse = draw(45, 1, random);
  EXPECT_TRUE(shows_every_key(sparse, attend(sparse, entry_with(f16), block).output));
  const Attention dense = draw(45, depth, random);
  EXPECT_FALSE(shows_every_key(dense, attend(dense, entry_with(f16), block).output));
}

}  // namespace
}  // namespace coopcheck::attention_test
