#include "reference/attention.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "framework/model/number_format.hpp"
#include "reference/interval.hpp"
#include "reference/product.hpp"

// An online softmax divides each weight by 2 to the peak so far, and rescales its sums when the peak grows. Whichever
// peaks a device computes, they cancel in the quotient. So the bounds below scale every weight by the last peak, and
// allow only for the rounding of each step.
namespace coopcheck {
namespace {

Interval off_by(Interval x, double fraction) { return x * Interval{1 - fraction, 1 + fraction}; }

double step_of(Component type) { return std::ldexp(1.0, -fraction_bits(type)); }

Product scores_of(const Attention& head) {
  return multiply_add(points(head.q), points(transposed(head.k)), Bounds(head.q.rows, head.k.rows));
}

// One query's softmax.
struct Softmax {
  Interval peak;
  std::vector<Interval> weights;
  Interval total;
};

Softmax softmax_of(const Attention& head, const Bounds& scores, uint32_t query, uint32_t block) {
  std::vector<Interval> exponents;
  for (uint32_t key = 0; key < scores.columns; ++key) {
    const Interval scaled = scores(query, key) * point(head.scale);
    exponents.push_back(rounded_either_way(Component::f32, scaled + point(head.mask(query, key))));
  }
  Softmax softmax{.peak = {std::ranges::max(exponents, {}, &Interval::low).low,
                           std::ranges::max(exponents, {}, &Interval::high).high}};
  // The f32 steps on a weight's way, in ULP. For itself and for each block: a subtraction, an exp2 and a product.
  // For each key, an addition.
  const double span = softmax.peak.high - std::ranges::min(exponents, {}, &Interval::low).low;
  const double blocks = std::ceil(static_cast<double>(scores.columns) / block);
  const double drift =
      (((blocks + 1) * (span + 3 + (2 * span) + 1)) + (blocks * (block + 1))) * step_of(Component::f32);
  for (const Interval& exponent : exponents) {
    const Interval below = exponent - point(softmax.peak.high);
    softmax.weights.push_back(off_by({std::exp2(below.low), std::exp2(below.high)}, drift));
    softmax.total = softmax.total + softmax.weights.back();
  }
  return softmax;
}

// One element of weights·V. Each block's multiply-add keeps to the precision bound with 2^-p = `precision`.
Interval weighted_sum(const Softmax& softmax, const Reals& v, uint32_t column, Component accumulator, uint32_t block,
                      double precision) {
  const double flushed = smallest_normal(Component::f16);
  Interval sum;
  double reach = 0;  // Σ|v| so far, which bounds the sum that the device holds.
  for (uint32_t first = 0; first < v.rows; first += block) {
    // The rescaling rounds its factor and its product, and may flush either.
    sum = off_by(off_by(sum, step_of(accumulator)), step_of(accumulator));
    double size = magnitude(sum);
    double terms = 1;
    for (uint32_t key = first; key < std::min(first + block, v.rows); ++key) {
      if (v(key, column) == 0) continue;
      const Interval term = off_by(softmax.weights[key], step_of(Component::f16)) * point(v(key, column));
      sum = sum + term;
      size += magnitude(term);
      reach += std::abs(v(key, column));
      ++terms;
    }
    sum = widened(sum, (3 * terms * precision * size) + (flushed * (reach + (2 * terms))));
  }
  return sum;
}

struct Outcome {
  Bounds output;
  Bounds peaks;
};

Outcome outcome_of(const Attention& head, const Bounds& scores, Component accumulator, uint32_t block,
                   double precision) {
  Outcome outcome{Bounds(head.q.rows, head.v.columns), Bounds(head.q.rows, 1)};
  for (uint32_t query = 0; query < head.q.rows; ++query) {
    const Softmax softmax = softmax_of(head, scores, query, block);
    outcome.peaks(query, 0) = softmax.peak;
    for (uint32_t column = 0; column < head.v.columns; ++column) {
      const Interval sum = weighted_sum(softmax, head.v, column, accumulator, block, precision);
      outcome.output(query, column) = divided(Component::f32, sum, softmax.total);
    }
  }
  return outcome;
}

Expected by_policy(Bounds allowed, Bounds preferred) {
  Expected expected = within(Component::f32, std::move(preferred));
  expected.preferred = std::exchange(expected.allowed, std::move(allowed));
  expected.policy = true;
  return expected;
}

}  // namespace

Attended attend(const Attention& head, const Entry& entry, uint32_t block) {
  const Expected scores = precision_bound(scores_of(head), entry, Component::f32);
  Outcome outer = outcome_of(head, scores.allowed, entry.result, block, step_of(Component::f16));
  Outcome inner = entry.result == Component::f16
                      ? outer
                      : outcome_of(head, scores.preferred, entry.result, block, step_of(entry.result));
  return {by_policy(std::move(outer.output), std::move(inner.output)),
          by_policy(std::move(outer.peaks), std::move(inner.peaks))};
}

bool shows_every_key(const Attention& head, const Expected& output) {
  const Reals scores = scores_of(head).value;
  const auto weight = [&](uint32_t query, uint32_t key, double bias) {
    return std::exp2((head.scale * scores(query, key)) + bias);
  };
  const Reals weights = tabulate(scores.rows, scores.columns, [&](uint32_t query, uint32_t key) {
    return weight(query, key, head.mask(query, key));
  });
  const Reals sums = multiply_add(points(weights), points(head.v), Bounds(scores.rows, head.v.columns)).value;
  for (uint32_t query = 0; query < scores.rows; ++query) {
    const double total = std::accumulate(&weights(query, 0), &weights(query, 0) + weights.columns, 0.0);
    const auto fails_with = [&](double more, uint32_t key) {
      for (uint32_t column = 0; column < sums.columns; ++column) {
        const double value = key < head.v.rows ? head.v(key, column) : 0;
        if (!output.allowed(query, column).contains((sums(query, column) + (more * value)) / (total + more)))
          return true;
      }
      return false;
    };
    for (uint32_t key = 0; key < scores.columns; ++key) {
      const double mistaken = head.mask(query, key) == visible_bias ? 0 : weight(query, key, visible_bias);
      if (!fails_with(mistaken - weights(query, key), key)) return false;
    }
    if (!fails_with(1, scores.columns)) return false;
  }
  return true;
}

}  // namespace coopcheck
