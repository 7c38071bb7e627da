#include "reference/fingerprint.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "framework/model/number_format.hpp"

namespace coopcheck::fingerprint_test {
namespace {

using enum Component;
using Aspects = std::map<std::string, std::string>;

// A matrix unit: each step cuts its terms to `bits` below the largest exponent, adds them exactly, and rounds.
struct Unit {
  uint32_t fused = 1;
  int bits = 60;
  bool toward_zero = false;
  bool flushes = false;
  bool backward = false;

  [[nodiscard]] double read(Component type, uint64_t pattern) const {
    const double value = decode(type, pattern);
    return flushes && std::abs(value) < smallest_normal(type) ? 0 : value;
  }

  [[nodiscard]] double step(const Entry& entry, const Probe& probe, uint32_t first, double c) const {
    std::vector<double> terms{c};
    int top = c == 0 ? -999 : std::ilogb(c);
    for (uint32_t i = first; i < std::min(first + fused, entry.k); ++i) {
      const uint32_t k = backward ? entry.k - 1 - i : i;
      const double a = read(entry.a, probe.a[k]);
      const double b = read(entry.b, probe.b[k]);
      if (!std::isfinite(a * b)) return a * b;
      if (a * b != 0) top = std::max(top, std::ilogb(a) + std::ilogb(b));
      terms.push_back(a * b);
    }
    long double wide = 0;
    for (const double term : terms) wide += std::ldexp(std::trunc(std::ldexp(term, bits - top)), top - bits);
    const auto sum = static_cast<double>(wide);
    const Rounding inward = sum < 0 ? Rounding::up : Rounding::down;
    return rounded(entry.result, sum, toward_zero ? inward : Rounding::nearest_even);
  }

  [[nodiscard]] Aspects measured(const Entry& entry) const {
    std::map<Probe, double> results;
    for (const Probe& probe : fingerprint_probes(entry)) {
      double sum = read(entry.c, probe.c);
      for (uint32_t k = 0; k < entry.k && std::isfinite(sum); k += fused) sum = step(entry, probe, k, sum);
      results[probe] = sum;
    }
    return fingerprint(entry, results);
  }
};

constexpr Entry mixed{16, 16, 16, f16, f16, f32, f32};

std::string row_of(const Aspects& aspects) {
  return aspects.at("fused_products") + "; " + aspects.at("fraction_bits") + "; " + aspects.at("rounding");
}

TEST(Fingerprint, TellsTensorCoresApart) {
  EXPECT_EQ(row_of(Unit{4, 23, true}.measured(mixed)), "4; 23; toward zero");
  EXPECT_EQ(row_of(Unit{8, 24, true}.measured(mixed)), "8; 24; toward zero");
  EXPECT_EQ(row_of(Unit{16, 25, true}.measured(mixed)), "16; 25; toward zero");
  EXPECT_EQ(row_of(Unit{8, 24}.measured(mixed)), "8; 24; nearest even");
  EXPECT_EQ(row_of(Unit{16, 25, true}.measured({16, 16, 16, bf16, bf16, f32, f32})), "16; 25; toward zero");
  EXPECT_EQ(row_of(Unit{16, 25}.measured({16, 16, 16, f16, f16, f16, f16})), "16; 25; nearest even");
}

TEST(Fingerprint, SeesAChainOfSingleAdditionsFromEitherEnd) {
  EXPECT_EQ(row_of(Unit{}.measured(mixed)), "1; 23; nearest even");
  EXPECT_EQ(row_of(Unit{.backward = true}.measured(mixed)), "1; 23; nearest even");
  EXPECT_EQ(row_of(Unit{}.measured({8, 8, 8, f16, f16, f16, f16})), "1; 10; nearest even");
}

TEST(Fingerprint, SeesStepsThatAreExactWithin) {
  EXPECT_EQ(row_of(Unit{.fused = 4}.measured(mixed)), "4; at least 56; nearest even");
}

TEST(Fingerprint, DoesNotGuess) {
  EXPECT_EQ(Unit{.fused = 16}.measured(mixed).at("fused_products"), "inconclusive");
  EXPECT_EQ(row_of(Unit{16, 13, true}.measured({16, 16, 32, e4m3, e4m3, f32, f32})), "16; 13; inconclusive");
  std::map<Probe, double> nonsense;
  for (const Probe& probe : fingerprint_probes(mixed)) nonsense[probe] = 7;
  EXPECT_EQ(row_of(fingerprint(mixed, nonsense)), "inconclusive; inconclusive; inconclusive");
}

TEST(Fingerprint, ReportsSpecialValues) {
  const Aspects keeping = Unit{}.measured(mixed);
  EXPECT_EQ(keeping.at("subnormal_inputs"), "kept");
  EXPECT_EQ(keeping.at("subnormal_accumulator"), "kept");
  EXPECT_EQ(keeping.at("infinity"), "infinity");
  EXPECT_EQ(keeping.at("infinity_times_zero"), "NaN");
  EXPECT_EQ(keeping.at("nan"), "NaN");
  const Aspects flushing = Unit{.flushes = true}.measured({16, 16, 32, e4m3, e4m3, f32, f32});
  EXPECT_EQ(flushing.at("subnormal_inputs"), "flushed");
  EXPECT_EQ(flushing.at("subnormal_accumulator"), "flushed");
  EXPECT_EQ(flushing.at("infinity"), "not in the format");
}

}  // namespace
}  // namespace coopcheck::fingerprint_test
