#include "cli/check/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/model/number_format.hpp"

namespace coopcheck {
namespace {

// The variations are a sample of what is legal, so a driver gets this many times their spread.
constexpr double margin = 4;
// Beyond this, sums have cancelled, and an element's error no longer follows its own size.
constexpr double most_relative_ulps = 16;

// One check's elements in each run.
struct Samples {
  Component type{};
  Grid<uint64_t> before;
  Grid<uint64_t> plain;
  Reals spread;  // How far any variation is from `plain`; NaN where a value is not finite.
};

Grid<uint64_t> bits_at(const Check& check, const Bytes& bytes) {
  const uint32_t size = bytes_of(check.expected.ideal.type);
  return map_grid(check.addresses, [&](size_t at) { return at == nowhere ? 0 : read_bits(bytes, at, size); });
}

Samples samples_of(const Check& check, const Bytes& before, const Bytes& plain,
                   const std::vector<const Bytes*>& rounded) {
  const Component type = check.expected.ideal.type;
  Samples samples{type, bits_at(check, before), bits_at(check, plain),
                  Reals(check.addresses.rows, check.addresses.columns)};
  if (!is_float(type)) return samples;
  for (const Bytes* bytes : rounded) {
    const Grid<uint64_t> other = bits_at(check, *bytes);
    for (size_t i = 0; i < other.values.size(); ++i) {
      const double distance = std::abs(decode(type, other.values[i]) - decode(type, samples.plain.values[i]));
      double& spread = samples.spread.values[i];
      const bool is_untouched =
          other.values[i] == samples.before.values[i] && other.values[i] == samples.plain.values[i];
      if (!is_untouched) spread = std::isfinite(distance) ? std::max(spread, distance) : NAN;
    }
  }
  return samples;
}

// A driver may flush subnormals.
double step_at(Component type, double value) { return std::max(ulp(type, value), smallest_normal(type)); }

struct Bound {
  Tolerance tolerance;
  double ulps = 0;
};

Bound bound_of(const Samples& samples) {
  double absolute = 0;
  double ulps = 0;
  for (size_t i = 0; i < samples.spread.values.size(); ++i) {
    const double spread = samples.spread.values[i];
    if (!(spread > 0)) continue;
    absolute = std::max(absolute, spread);
    ulps = std::max(ulps, std::ceil(spread / step_at(samples.type, decode(samples.type, samples.plain.values[i]))));
  }
  return ulps <= most_relative_ulps ? Bound{.ulps = margin * ulps} : Bound{{margin * absolute}};
}

std::string in_words(const Bound& bound) {
  if (bound.ulps > 0) return fmt::format("within {} units in the last place", bound.ulps);
  const auto [absolute, relative] = bound.tolerance;
  if (relative > 0) return fmt::format("within {:.3g} plus {:.3g} of the value", absolute, relative);
  return absolute > 0 ? fmt::format("within {:.3g}", absolute) : "exactly";
}

// Returns the policy in words.
std::string fill(Check& check, const Samples& samples, const std::optional<Tolerance>& tolerance) {
  Expected& expected = check.expected = {.ideal = {samples.type, samples.plain}};
  if (!is_float(samples.type)) return "exactly";
  const Bound bound = tolerance ? Bound{*tolerance} : bound_of(samples);
  expected.policy = true;
  expected.alternative = samples.plain;
  expected.allowed = map_grid(samples.plain, [&](uint64_t bits) {
    const double value = decode(samples.type, bits);
    if (!std::isfinite(value)) return Interval{value, value};
    const double room = bound.tolerance.absolute + (bound.tolerance.relative * std::abs(value)) +
                        (bound.ulps * step_at(samples.type, value));
    return Interval{value - room, value + room};
  });
  size_t unjudged = 0;
  for (size_t i = 0; i < samples.spread.values.size(); ++i) {
    if (!std::isnan(samples.spread.values[i])) continue;
    check.addresses.values[i] = nowhere;
    ++unjudged;
  }
  return in_words(bound) + (unjudged == 0 ? "" : fmt::format(", but for {} that may be infinite or NaN", unjudged));
}

// Such as the rest of a bundle's buffer, after an edit of its shader.
Check other_bytes(const Buffer& buffer) {
  Addresses addresses =
      tabulate(1, static_cast<uint32_t>(buffer.bytes.size()), [](uint32_t, uint32_t i) { return size_t{i}; });
  for (const Check& check : buffer.checks) {
    for (const size_t at : check.addresses.values) {
      if (at != nowhere) std::fill_n(&addresses.values[at], bytes_of(check.expected.ideal.type), nowhere);
    }
  }
  std::erase(addresses.values, nowhere);
  addresses.columns = static_cast<uint32_t>(addresses.values.size());
  return {"the other bytes of " + buffer.name, std::move(addresses), {.ideal = {Component::u8}}};
}

}  // namespace

Agreement agreement_of(const Dispatch& given, const Contents& plain, const std::vector<Contents>& rounded,
                       const std::optional<Tolerance>& tolerance) {
  Agreement agreement{given};
  for (size_t i = 0; i < plain.size(); ++i) {
    Buffer& buffer = agreement.dispatch.buffers[i];
    std::vector<const Bytes*> runs{&plain[i]};
    for (const Contents& contents : rounded) runs.push_back(&contents[i]);
    const auto is_written = [&](const Check& check) {
      return std::ranges::any_of(
          runs, [&](const Bytes* bytes) { return bits_at(check, *bytes) != bits_at(check, buffer.bytes); });
    };
    std::erase_if(buffer.checks, std::not_fn(is_written));
    if (std::ranges::all_of(runs, [&](const Bytes* bytes) { return *bytes == buffer.bytes; })) continue;
    Check rest = other_bytes(buffer);
    bool leaves_some_open = false;
    for (Check& check : buffer.checks) {
      const Samples samples = samples_of(check, buffer.bytes, plain[i], runs);
      leaves_some_open =
          leaves_some_open || std::ranges::any_of(samples.spread.values, [](double x) { return std::isnan(x); });
      agreement.policy.push_back(
          fmt::format("{} ({}) must agree {}", check.label, name_of(samples.type), fill(check, samples, tolerance)));
    }
    // Otherwise the other bytes must simply stay as they were.
    if (buffer.exempt != Exempt::nothing || (!leaves_some_open && !is_written(rest))) continue;
    buffer.exempt = Exempt::range;
    fill(rest, samples_of(rest, buffer.bytes, plain[i], {}), std::nullopt);
    if (rest.addresses.columns > 0) buffer.checks.push_back(std::move(rest));
  }
  return agreement;
}

}  // namespace coopcheck
