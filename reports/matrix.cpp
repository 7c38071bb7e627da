#include "reports/matrix.hpp"

#include <fmt/ranges.h>

#include <array>
#include <set>

namespace coopcheck {
namespace {

using Devices = std::span<const Evidence>;
using Part = Tallies Verified::*;

Support support_of(const Tally& tally) {
  if (tally.failures() > 0) return Support::failing;
  if (tally.compiled > 0) return Support::compiles;  // Queries may have passed beside it.
  if (tally.passed > 0) return Support::verified;
  return tally.unsupported > 0 && tally.unsupported == tally.total() ? Support::not_advertised : Support::not_tested;
}

// A device has a tally for all that it advertises, but only for the families that were selected.
CapabilityMatrix::Row row_of(const std::string& name, Devices devices, Part part) {
  CapabilityMatrix::Row row{.name = name};
  for (const Evidence& device : devices) {
    const Tallies& tallies = device.file->verified.*part;
    if (const auto found = tallies.find(name); found != tallies.end()) {
      row.cells.push_back({support_of(found->second), found->second});
      const auto failures = device.failures.find(&found->second);
      if (failures != device.failures.end()) row.cells.back().failures = failures->second;
    } else {
      row.cells.push_back({.support = part == &Verified::families ? Support::not_tested : Support::not_advertised});
    }
  }
  return row;
}

std::vector<CapabilityMatrix::Row> rows_of(Devices devices, Part part) {
  std::set<std::string> names;
  for (const Evidence& device : devices) {
    for (const auto& [name, tally] : device.file->verified.*part) names.insert(name);
  }
  std::vector<CapabilityMatrix::Row> rows;
  rows.reserve(names.size());
  for (const std::string& name : names) rows.push_back(row_of(name, devices, part));
  return rows;
}

// Every feature has a row, even if no device has it.
std::vector<CapabilityMatrix::Row> feature_rows(Devices devices) {
  std::vector<CapabilityMatrix::Row> rows;
  for (const FeatureInfo& info : all_features()) {
    if (is_matrix_feature(info)) rows.push_back(row_of(describe(info.feature), devices, &Verified::features));
  }
  return rows;
}

}  // namespace

std::string_view name_of(Support support) {
  constexpr std::array<std::string_view, 5> names{"not advertised", "not tested", "compiles", "verified", "failing"};
  return names[static_cast<size_t>(support)];
}

std::string counts_of(const CapabilityMatrix::Cell& cell) {
  const Tally& tally = cell.tally;
  std::vector<std::string> details;
  if (cell.support == Support::failing) details.push_back(fmt::format("{} of {}", tally.failures(), tally.judged()));
  if (cell.support == Support::verified) details.push_back(fmt::format("{} passed", tally.passed));
  if (cell.support == Support::compiles) details.push_back(fmt::format("{} compiled", tally.compiled));
  if (tally.known_failures > 0) details.push_back(fmt::format("{} known", tally.known_failures));
  if (tally.warnings > 0) details.push_back(fmt::format("{} with warnings", tally.warnings));
  if (tally.errors > 0) details.push_back(fmt::format("{} in error", tally.errors));
  return fmt::format("{}", fmt::join(details, ", "));
}

CapabilityMatrix matrix_of(Devices devices) {
  CapabilityMatrix matrix;
  if (devices.empty()) return matrix;
  for (const Evidence& device : devices) {
    matrix.columns.push_back({device.file->slug, device.file->advertised.identity, device.file->measured});
  }
  matrix.sections = {
      {"Entries", "A_B_C_Result_MxNxK", rows_of(devices, &Verified::entries)},
      {"Entries with flexible dimensions", "Multiples of", rows_of(devices, &Verified::flexible_entries)},
      {"Entries of the properties2 query", "A_B_C_Result_MxNxK", rows_of(devices, &Verified::properties2_entries)},
      {"Features", "Feature", feature_rows(devices)},
      {"Families", "Family", rows_of(devices, &Verified::families)},
  };
  std::erase_if(matrix.sections, [](const CapabilityMatrix::Section& section) { return section.rows.empty(); });
  return matrix;
}

}  // namespace coopcheck
