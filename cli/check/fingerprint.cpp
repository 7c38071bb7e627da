#include "cli/check/fingerprint.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cases/support/family.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/shader/module.hpp"

namespace coopcheck {
namespace {

using driver::Summation;

// The fraction bits of docs/judging.md.
constexpr int expected_bits = 23;
constexpr int outer_bits = 10;

// Tiles of random operands, and the device's results for them.
struct Sample {
  Entry entry;
  std::vector<Matrix> a;
  std::vector<Matrix> b;
  std::vector<Matrix> c;
  std::vector<uint64_t> results;

  [[nodiscard]] std::vector<uint64_t> results_with(const Summation& summation) const {
    std::vector<uint64_t> all;
    for (size_t tile = 0; tile < a.size(); ++tile) {
      const auto cells =
          driver::multiply_add(entry, summation, {a[tile].bits.values, b[tile].bits.values, c[tile].bits.values});
      all.insert(all.end(), cells.begin(), cells.end());
    }
    return all;
  }
};

// Between 1/4 and 1 in size, so that nothing is subnormal. Every other tile is positive, where truncation shows most.
std::vector<Matrix> random_tiles(const MatrixType& type, uint32_t count, Random& random) {
  std::vector<Matrix> tiles;
  tiles.reserve(count);
  for (uint32_t tile = 0; tile < count; ++tile) {
    tiles.push_back(encode(type.component, tabulate(type.rows, type.columns, [&](uint32_t, uint32_t) {
                             return (0.25 + 0.75 * random.fraction()) *
                                    (tile % 2 == 1 && random.between(0, 1) == 1 ? -1 : 1);
                           })));
  }
  return tiles;
}

bool sums_coarsely(const Entry& entry) {
  return bytes_of(entry.c) < 4 || bytes_of(entry.result) < 4 || is_float8(entry.a);
}

std::vector<Summation> known_summations() {
  using driver::Rounding;
  std::vector<Summation> all{{}};
  for (const Rounding rounding : {Rounding::nearest_even, Rounding::toward_zero}) {
    for (const uint32_t fused : {32U, 16U, 8U, 4U, 2U, 1U})
      all.push_back({.fused = fused, .rounding = rounding, .narrow_rounding = rounding});
    for (const bool backwards : {false, true})
      all.push_back({.fused = 1,
                     .rounding = rounding,
                     .narrow_rounding = rounding,
                     .backwards = backwards,
                     .rounds_products = true});
  }
  for (const driver::Variation& variation : driver::engine_variations()) {
    driver::Style style;
    variation.apply(style);
    add_distinct(all, style.summation);
  }
  return all;
}

// The quickest of those that give most results bit for bit.
std::optional<Summation> best_fit(const Sample& sample) {
  std::optional<Summation> best;
  size_t most = sample.results.size() * 9 / 10;
  for (const Summation& summation : known_summations()) {
    const std::vector<uint64_t> results = sample.results_with(summation);
    size_t same = 0;
    for (size_t i = 0; i < results.size(); ++i) same += results[i] == sample.results[i] ? 1 : 0;
    if (same > most) best = summation;
    most = std::max(most, same + (results.size() / 100));
    if (most >= results.size()) break;
  }
  return best;
}

// A sum of 32 bits has a bound that holds in any order, so only its precision counts. No operand is over 1.
std::optional<Summation> precision_of(const Sample& sample) {
  const Entry& entry = sample.entry;
  const std::vector<uint64_t> exact = sample.results_with({});
  const auto all_within = [&](int bits) {
    const double room = std::ldexp(3.0 * (entry.k + 1) * (entry.k + 1) / 4, -bits);
    return std::ranges::equal(exact, sample.results, [&](uint64_t x, uint64_t y) {
      return std::abs(decode(entry.result, x) - decode(entry.result, y)) <= room;
    });
  };
  for (int bits = expected_bits; bits >= outer_bits; --bits) {
    if (all_within(bits)) return Summation{.trusted_bits = bits == expected_bits ? 0 : std::max(bits - 1, outer_bits)};
  }
  return std::nullopt;
}

// The same types, scope and K, with as few rows and columns as the device offers.
Entry smallest_like(Entry multiply, const Capabilities& device, FeatureSet features) {
  for (const Entry& granule :
       features.has(Feature::nv2_flexible_dimensions) ? device.flexible_entries : std::vector<Entry>{}) {
    Entry like = granule;
    like.k = multiply.k;
    const Entry sized{granule.m,  granule.n,       multiply.k, multiply.a,     multiply.b,
                      multiply.c, multiply.result, false,      multiply.scope, multiply.invocations};
    if (like == sized && multiply.k % std::max(granule.k, 1U) == 0) return sized;
  }
  return multiply;
}

std::set<Entry> float_multiplies(const ModuleInfo& module) {
  std::set<Entry> all(module.multiplies.begin(), module.multiplies.end());
  std::erase_if(all, [](const Entry& entry) { return !is_float(entry.result); });
  return all;
}

}  // namespace

std::optional<Summation> Prober::probe(const Entry& multiply, const Bundle& bundle, uint32_t invocations) {
  Entry entry = multiply;
  entry.invocations = entry.scope == Scope::workgroup ? invocations : 0;
  entry = smallest_like(entry, *device_, bundle.pipeline.features);
  const uint32_t tiles = std::max(2U, 512 / (entry.m * entry.n));
  Random random("fingerprint", 0);
  Sample sample{entry, random_tiles(entry.a_type(), tiles, random), random_tiles(entry.b_type(), tiles, random),
                random_tiles(entry.c_type(), tiles, random)};

  Pipeline pipeline = entry_pipeline(*device_, "khr/fingerprint.comp", entry);
  for (const Feature feature :
       {Feature::nv2_flexible_dimensions, Feature::nv2_workgroup_scope, Feature::maintenance1_properties2}) {
    if (bundle.pipeline.features.has(feature)) pipeline.require({feature});
  }
  const MatrixType type = entry.result_type();
  Bundle probe{.name = "check.fingerprint",
               .subgroup_sizes = bundle.subgroup_sizes,
               .pipeline = pipeline,
               .spirv = translate(pipeline)};
  probe.dispatch = {
      .buffers = buffers(plain_input("a", entry.a_type(), sample.a), plain_input("b", entry.b_type(), sample.b),
                         plain_input("c", entry.c_type(), sample.c),
                         Buffer{"results",
                                Bytes(size_t{tiles} * type.bytes() + plain_placement(type, tiles).offset),
                                {},
                                0,
                                Exempt::range}),
      .workgroups = {tiles, 1, 1},
      .inspect =
          [&](std::span<const Bytes> ranges) {
            sample.results.clear();
            for (uint32_t tile = 0; tile < tiles; ++tile) {
              for (const size_t at : addresses_of(type, plain_placement(type, tile)).values)
                sample.results.push_back(read_bits(ranges[3], at, bytes_of(entry.result)));
            }
            return Verdict{};
          },
      .only_observes = true};
  if (runner_->run({probe, *device_}).verdict.status != Status::pass) return std::nullopt;
  return sums_coarsely(entry) ? best_fit(sample) : precision_of(sample);
}

Fingerprint Prober::fingerprint_for(const Bundle& bundle) {
  const ModuleInfo module = checked_module(bundle);
  const auto [x, y, z] = module.workgroup_size;
  Fingerprint fingerprint;
  for (const Entry& multiply : float_multiplies(module)) {
    if (!known_.contains(multiply)) known_[multiply] = probe(multiply, bundle, x * y * z);
    if (const std::optional<Summation>& found = known_.at(multiply)) fingerprint[multiply] = *found;
  }
  return fingerprint;
}

std::string remarks_on(const Fingerprint& fingerprint, const Bundle& bundle) {
  std::string text;
  for (const Entry& multiply : float_multiplies(checked_module(bundle))) {
    const auto found = fingerprint.find(multiply);
    if (found == fingerprint.end()) {
      text += fmt::format("\nIt is not known how the device sums in {}, so any of the usual orders passes.",
                          name_of(multiply));
    } else if (const int bits = found->second.trusted_bits) {
      text += fmt::format("\nWARNING: the device's sums in {} keep about {} fraction bits, where {} are expected.",
                          name_of(multiply), bits, expected_bits);
    }
  }
  return text;
}

}  // namespace coopcheck
