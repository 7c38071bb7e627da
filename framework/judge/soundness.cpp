#include "framework/judge/soundness.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/judge/element.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"

namespace coopcheck {
namespace {

[[noreturn]] void reject(std::string_view problem) {
  throw SuiteError(fmt::format("the case is unsound: {}", problem));
}

void require_matching_sizes(const Check& check) {
  const Expected& expected = check.expected;
  const auto matches = [&](const auto& grid) {
    return grid.rows == check.addresses.rows && grid.columns == check.addresses.columns;
  };
  const auto absent_or_matches = [&](const auto& grid) { return grid.values.empty() || matches(grid); };
  if (!matches(expected.ideal.bits) || !absent_or_matches(expected.allowed) || !absent_or_matches(expected.preferred) ||
      !absent_or_matches(expected.alternative)) {
    reject(fmt::format("the addresses and the expected values of {} differ in size", check.label));
  }
}

void require_within_structure_limit(const Check& check) {
  if (!check.expected.structure) return;
  const StructureClaim& claim = *check.expected.structure;
  const double limit = structure_limit(claim.accumulator);
  if (!(claim.peak_units <= limit)) {
    reject(fmt::format("a sum in {} reaches {} units, and the structure limit of {} is {}", check.label,
                       claim.peak_units, name_of(claim.accumulator), limit));
  }
  if (!(claim.uncertainty_units <= 0.25)) {
    reject(fmt::format("the inputs of {} are uncertain by {} units, more than a quarter", check.label,
                       claim.uncertainty_units));
  }
}

struct Power {
  bool rejects_zero = false;
  bool rejects_unwritten = false;
};

void probe(const Buffer& buffer, const Check& check, Power& power) {
  const Expected& expected = check.expected;
  const uint32_t size = bytes_of(expected.ideal.type);
  for (size_t i = 0; i < check.addresses.values.size(); ++i) {
    if (check.addresses.values[i] == nowhere) continue;
    const uint64_t initial = read_bits(buffer.bytes, check.addresses.values[i], size);
    if (grade(expected, i, expected.ideal.bits.values[i]) == Grade::wrong) {
      reject(fmt::format("the right answer for element {} of {} would fail", i, check.label));
    }
    power.rejects_zero = power.rejects_zero || grade(expected, i, 0) == Grade::wrong;
    power.rejects_unwritten = power.rejects_unwritten || grade(expected, i, initial) == Grade::wrong;
  }
}

}  // namespace

void require_sound(const Dispatch& dispatch) {
  Power power;
  for (const Buffer& buffer : dispatch.buffers) {
    for (const Check& check : buffer.checks) {
      require_matching_sizes(check);
      require_within_structure_limit(check);
      probe(buffer, check, power);
    }
  }
  if (!power.rejects_zero) reject("an all-zero output would pass");
  if (!power.rejects_unwritten) reject("an unwritten output would pass");
}

}  // namespace coopcheck
