#include "reports/analysis/matrix.hpp"

#include <fmt/ranges.h>

#include <array>
#include <set>

#include "framework/files/text.hpp"
#include "reports/analysis/coverage.hpp"
#include "reports/analysis/speed.hpp"

namespace coopcheck {
namespace {

using Devices = std::span<const Assessment* const>;
using Part = Tallies Verified::*;
using Cell = CapabilityMatrix::Cell;
using Row = CapabilityMatrix::Row;

Support support_of(const Tally& tally) {
  if (tally.failures() > 0) return Support::failing;
  if (tally.compiled > 0) return Support::compiles;  // Queries may have passed beside it.
  if (tally.passed > 0) return Support::verified;
  return tally.unsupported > 0 && tally.unsupported == tally.total() ? Support::not_advertised : Support::not_tested;
}

// An entry does not fail for a fault that any shape would show.
Cell entry_cell(Tally tally, const ResultList& failures, ShapeBlame& is_to_blame) {
  ResultList own;
  for (const Result* failure : failures) {
    if (is_to_blame(*failure)) {
      own.push_back(failure);
    } else {
      --(failure->expected ? tally.known_failures : tally.failed);
    }
  }
  Cell cell = cell_of(tally, own.empty() ? failures : own);
  if (const size_t others = failures.size() - own.size(); others > 0)
    cell.text += fmt::format("{}{} not due to it", cell.text.empty() ? "" : ", ", counted(others, "failure"));
  return cell;
}

// A device has a tally for all that it advertises, but only for the families that were selected.
void add_column(std::vector<Row>& rows, const Assessment& device, Part part) {
  ShapeBlame is_to_blame(*device.part);
  const Tallies& tallies = device.evidence.file->verified.*part;
  for (Row& row : rows) {
    const auto found = tallies.find(row.name);
    if (found == tallies.end()) {
      row.cells.push_back({part == &Verified::families ? Support::not_tested : Support::not_advertised});
      continue;
    }
    const auto listed = device.evidence.failures.find(&found->second);
    const ResultList failures = listed == device.evidence.failures.end() ? ResultList{} : listed->second;
    const bool is_entry = part != &Verified::families && part != &Verified::features;
    row.cells.push_back(is_entry ? entry_cell(found->second, failures, is_to_blame) : cell_of(found->second, failures));
  }
}

std::vector<Row> rows_named(const auto& names, Devices devices, Part part) {
  std::vector<Row> rows;
  rows.reserve(names.size());
  for (const std::string& name : names) rows.push_back({name});
  for (const Assessment* device : devices) add_column(rows, *device, part);
  return rows;
}

std::vector<Row> rows_of(Devices devices, Part part) {
  std::set<std::string> names;
  for (const Assessment* device : devices) {
    for (const auto& [name, tally] : device->evidence.file->verified.*part) names.insert(name);
  }
  return rows_named(names, devices, part);
}

// Every feature has a row, even if no device has it.
std::vector<Row> feature_rows(Devices devices) {
  std::vector<std::string> names;
  for (const FeatureInfo& info : all_features()) {
    if (is_matrix_feature(info)) names.push_back(describe(info.feature));
  }
  return rows_named(names, devices, &Verified::features);
}

std::vector<Row> rule_rows(Devices devices) {
  if (std::ranges::all_of(devices, [](const Assessment* x) { return x->verdicts.rules.empty(); })) return {};
  std::vector<Row> rows;
  for (const Rule& rule : all_rules()) {
    Row row{.name = std::string(rule.id), .hint = std::string(rule.text)};
    if (!rule.untested.empty()) row.hint.append(" No case tests it: ").append(rule.untested);
    for (const Assessment* device : devices) {
      const auto found = device->verdicts.rules.find(&rule);
      const bool applies = found != device->verdicts.rules.end();
      row.cells.push_back(applies ? cell_of(found->second.tally, found->second.failures) : Cell{});
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

Assessment assessment_of(const DeviceResults& part, const RunRecord& record) {
  return {&part, scope_of(options_for(record.options, part.device)), verdicts_of(part, record), faults_of(part),
          part.device == nullptr ? Evidence{} : evidence_of(*part.device, part.results)};
}

std::string_view name_of(Support support) {
  constexpr auto names = std::to_array<std::string_view>(
      {"not advertised", "not tested", "compiles", "verified", "failing", "measured", "not measured"});
  return names.at(static_cast<size_t>(support));
}

Cell cell_of(const Tally& tally, ResultList failures) {
  const Support support = support_of(tally);
  std::vector<std::string> details;
  if (support == Support::failing) details.push_back(fmt::format("{} of {}", tally.failures(), tally.judged()));
  if (support == Support::verified) details.push_back(fmt::format("{} passed", tally.passed));
  if (support == Support::compiles) details.push_back(fmt::format("{} compiled", tally.compiled));
  if (tally.known_failures > 0) details.push_back(fmt::format("{} known", tally.known_failures));
  if (tally.warnings > 0) details.push_back(fmt::format("{} with warnings", tally.warnings));
  if (tally.errors > 0) details.push_back(fmt::format("{} in error", tally.errors));
  return {support, fmt::to_string(fmt::join(details, ", ")), std::move(failures)};
}

CapabilityMatrix matrix_of(std::span<const Assessment> devices) {
  CapabilityMatrix matrix;
  for (const Assessment& device : devices) {
    if (device.evidence.file) matrix.columns.push_back(&device);
  }
  const Devices columns = matrix.columns;
  if (columns.empty()) return matrix;
  matrix.sections = {
      {"Entries", "A_B_C_Result_MxNxK", rows_of(columns, &Verified::entries)},
      {"Entries with flexible dimensions", "Multiples of", rows_of(columns, &Verified::flexible_entries)},
      {"Entries of the properties2 query", "A_B_C_Result_MxNxK", rows_of(columns, &Verified::properties2_entries)},
      {"Speed", "Peak rate of", speed_rows(columns)},
      {"Rules", "Rule", rule_rows(columns)},
      {"Features", "Feature", feature_rows(columns)},
      {"Families", "Family", rows_of(columns, &Verified::families)},
  };
  std::erase_if(matrix.sections, [](const CapabilityMatrix::Section& section) { return section.rows.empty(); });
  return matrix;
}

}  // namespace coopcheck
