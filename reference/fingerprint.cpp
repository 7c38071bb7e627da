#include "reference/fingerprint.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <set>

#include "framework/model/number_format.hpp"

namespace coopcheck {
namespace {

constexpr const char* inconclusive = "inconclusive";

struct Term {
  uint32_t k = 0;
  double a = 0;
  double b = 0;
};

int top_exponent(Component type) { return std::ilogb(largest(type)); }
int bottom_exponent(Component type) { return std::ilogb(smallest_normal(type)); }

// Nothing if the entry is too short for the terms, or its types cannot hold the values.
std::optional<Probe> probe_of(const Entry& entry, const std::vector<Term>& terms, double c) {
  bool fits = true;
  const auto bits = [&](Component type, double value) {
    fits = fits && (std::isnan(value) || rounded(type, value) == value);
    return encode(type, value);
  };
  Probe probe{std::vector<uint64_t>(entry.k), std::vector<uint64_t>(entry.k), bits(entry.c, c)};
  for (const Term& term : terms) {
    if (term.k >= entry.k) return std::nullopt;
    probe.a[term.k] = bits(entry.a, term.a);
    probe.b[term.k] = bits(entry.b, term.b);
  }
  return fits ? std::optional(probe) : std::nullopt;
}

// Asks the questions. Each method puts the same probes whatever the answers are.
class Examiner {
 public:
  using Ask = std::function<double(const Probe&)>;

  Examiner(const Entry& entry, Ask ask) : entry_(entry), ask_(std::move(ask)) {
    top_ = std::min({top_exponent(entry.a) + top_exponent(entry.b), top_exponent(entry.c), top_exponent(entry.result),
                     most_bits / 2});
    const int bottom = std::max(
        {bottom_exponent(entry.a) + bottom_exponent(entry.b), bottom_exponent(entry.c), bottom_exponent(entry.result)});
    reach_ = std::min(top_ - bottom, most_bits);
  }

  [[nodiscard]] std::map<std::string, std::string> aspects() const {
    const int kept = bits_kept();
    const bool all_kept = kept == reach_;
    const std::string step_by_loss = fused_by_loss();
    const std::string step_by_survival = fused_by_survival();
    constexpr double infinity = std::numeric_limits<double>::infinity();
    return {
        {"fraction_bits", kept == 1 ? inconclusive : (all_kept ? "at least " : "") + std::to_string(kept)},
        {"fused_products", kept == 1 ? inconclusive : (all_kept ? step_by_survival : step_by_loss)},
        {"rounding", rounding()},
        {"subnormal_inputs", subnormal_inputs()},
        {"subnormal_accumulator", subnormal_accumulator()},
        {"infinity", special(infinity, 1)},
        {"infinity_times_zero", special(infinity, 0)},
        {"nan", special(std::numeric_limits<double>::quiet_NaN(), 1)},
    };
  }

 private:
  // More than an f64 has.
  static constexpr int most_bits = 56;

  [[nodiscard]] std::optional<double> sum(const std::vector<Term>& terms, double c = 0) const {
    const std::optional<Probe> probe = probe_of(entry_, terms, c);
    return probe ? std::optional(ask_(*probe)) : std::nullopt;
  }

  // factor·2^exponent, as a product of two normal numbers.
  [[nodiscard]] Term term(uint32_t k, double factor, int exponent) const {
    const int of_a = std::clamp(exponent, bottom_exponent(entry_.a), top_exponent(entry_.a));
    return {k, std::ldexp(factor, of_a), std::ldexp(1.0, exponent - of_a)};
  }

  // Whether a term `depth` bits below two large ones that cancel comes out whole. The large ones are no powers of two,
  // so that adding the small one to either leaves its exponent alone.
  [[nodiscard]] bool survives(uint32_t plus, uint32_t minus, uint32_t small, int depth) const {
    return sum({term(plus, 1.5, top_), term(minus, -1.5, top_), term(small, 1, top_ - depth)}) ==
           std::ldexp(1.0, top_ - depth);
  }

  // In whatever order three terms are added, one of these arrangements makes the small one meet a large one.
  [[nodiscard]] int bits_kept() const {
    int kept = reach_;
    // At a depth of one, the sum could overflow.
    for (int depth = reach_; depth > 1; --depth) {
      for (uint32_t small = 0; small < 3; ++small) {
        if (!survives((small + 1) % 3, (small + 2) % 3, small, depth)) kept = depth - 1;
      }
    }
    return kept;
  }

  // How many products from the first on share its step; 0 unless those are all that do.
  [[nodiscard]] uint32_t step_length(const std::function<bool(uint32_t)>& shares_step) const {
    uint32_t length = 2;
    bool scattered = false;
    for (uint32_t k = 2; k < entry_.k; ++k) {
      if (shares_step(k)) scattered = scattered || length++ != k;
    }
    return scattered ? 0 : length;
  }

  [[nodiscard]] uint32_t from_end(uint32_t k) const { return entry_.k - 1 - k; }

  // For a device that drops low bits as it aligns a step's terms. A tiny term is lost beside a pair that cancels,
  // unless it comes in a later step. The sum may start at either end.
  [[nodiscard]] std::string fused_by_loss() const {
    const uint32_t forward = step_length([&](uint32_t k) { return !survives(0, 1, k, reach_); });
    const uint32_t backward =
        step_length([&](uint32_t k) { return !survives(from_end(0), from_end(1), from_end(k), reach_); });
    // Only a sum that takes one product at a time cancels a pair that starts at an odd place before it goes on.
    const bool single_forward = survives(1, 2, 3, reach_);
    const bool single_backward = survives(from_end(1), from_end(2), from_end(3), reach_);
    const uint32_t length = std::min(forward, backward);
    if (length == 0) return inconclusive;
    if (length > 2) return std::to_string(length);
    // Two fused products look like a tree of additions.
    return single_forward || single_backward ? "1" : "at most 2";
  }

  // For a device that drops nothing within a step. A tiny term beside a large one is rounded away as the step ends,
  // unless the large one has been cancelled by then.
  [[nodiscard]] std::string fused_by_survival() const {
    const uint32_t forward = step_length([&](uint32_t k) { return survives(0, k, 1, reach_); });
    const uint32_t backward =
        step_length([&](uint32_t k) { return survives(from_end(0), from_end(k), from_end(1), reach_); });
    const uint32_t length = std::min(forward, backward);
    // If no step ever ends, the device may as well add one product at a time in a wide format.
    return length == 0 || length == entry_.k ? inconclusive : std::to_string(length);
  }

  // One product and c, each short enough to be aligned without loss, carry into a sum that is two bits too long.
  [[nodiscard]] std::string rounding() const {
    const double quarter = std::ldexp(1.0, -fraction_bits(entry_.result));
    std::string moves;
    for (const double sign : {1.0, -1.0}) {
      // A quarter, a half and three quarters of the way from an even number to the next, and a half from an odd one.
      for (const int quarters : {1, 2, 3, 6}) {
        const double inner = sign * (4.0625 + ((quarters - (quarters % 4)) * quarter));
        const std::optional<double> result = sum({{0, sign * 1.75, 1.75}}, sign * (1 + (quarters * quarter)));
        moves += result == inner ? 'i' : (result == inner + (sign * 4 * quarter) ? 'o' : '?');
      }
    }
    // i is inward and o is outward.
    const std::map<std::string, std::string> modes{{"iiooiioo", "nearest even"},
                                                   {"ioooiooo", "nearest, ties away from zero"},
                                                   {"iiiiiiii", "toward zero"},
                                                   {"iiiioooo", "down"},
                                                   {"ooooiiii", "up"}};
    const auto found = modes.find(moves);
    return found == modes.end() ? inconclusive : found->second;
  }

  static std::string fate(std::optional<double> result, double exact) {
    return result == exact ? "kept" : (result == 0.0 ? "flushed" : inconclusive);
  }

  [[nodiscard]] std::string subnormal_inputs() const {
    const double a = smallest_normal(entry_.a) / 2;
    const double b = smallest_normal(entry_.b) / 2;
    // The products are normal.
    const std::string of_a = fate(sum({{0, a, 16}}), 16 * a);
    const std::string of_b = fate(sum({{0, 16, b}}), 16 * b);
    return of_a == of_b ? of_a : inconclusive;
  }

  [[nodiscard]] std::string subnormal_accumulator() const {
    const double c = smallest_normal(entry_.c) / 2;
    return rounded(entry_.result, c) == c ? fate(sum({}, c), c) : inconclusive;
  }

  [[nodiscard]] std::string special(double a, double b) const {
    const std::optional<double> result = sum({{0, a, b}}, 1);
    if (!result) return "not in the format";
    return std::isnan(*result) ? "NaN" : (std::isinf(*result) ? "infinity" : "finite");
  }

  Entry entry_;
  Ask ask_;
  int top_ = 0;    // The exponent of the large terms.
  int reach_ = 0;  // How many bits below them a term can lie and still be normal.
};

}  // namespace

std::vector<Probe> fingerprint_probes(const Entry& entry) {
  std::set<Probe> probes;
  std::ignore = Examiner(entry, [&](const Probe& probe) {
                  probes.insert(probe);
                  return 0.0;
                }).aspects();
  return {probes.begin(), probes.end()};
}

std::map<std::string, std::string> fingerprint(const Entry& entry, const std::map<Probe, double>& results) {
  return Examiner(entry, [&](const Probe& probe) { return results.at(probe); }).aspects();
}

}  // namespace coopcheck
