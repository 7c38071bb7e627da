#include "reports/analysis/matrix.hpp"

#include <fmt/ranges.h>

#include <array>
#include <set>

#include "framework/files/text.hpp"
#include "reports/analysis/speed.hpp"

namespace coopcheck {
namespace {

using Devices = std::span<const Assessment* const>;
using Part = ResultsByName Evidence::*;
using Cell = CapabilityMatrix::Cell;
using Row = CapabilityMatrix::Row;

Support support_of(const Tally& tally) {
  if (tally.failures() > 0) return Support::failing;
  if (tally.compiled > 0) return Support::compiles;  // Queries may have passed beside it.
  if (tally.passed > 0) return Support::verified;
  return tally.unsupported > 0 && tally.unsupported == tally.total() ? Support::not_advertised : Support::not_tested;
}

std::string other_parameters(const Result& result) {
  std::string text = result.family;
  for (const Param& param : result.params) text.append("/").append(param.key == "entry" ? "" : param.text);
  return text;
}

// An entry does not fail for a fault that any shape would show: either the case does nothing but multiply, or the same
// case passes on another entry.
Cell entry_cell(ResultList results, const std::set<std::string>& passed) {
  const ResultList failures = those(results, has_failed);
  const size_t others = std::erase_if(results, [&](const Result* x) {
    return has_failed(*x) && x->role != Role::multiply && !passed.contains(other_parameters(*x));
  });
  Cell cell = cell_of(results);
  if (cell.failures.empty()) cell.failures = failures;
  if (others > 0)
    cell.text += fmt::format("{}{} not due to it", cell.text.empty() ? "" : ", ", counted(others, "failure"));
  return cell;
}

// The evidence has all that a device advertises, but only the families that were selected.
void add_column(std::vector<Row>& rows, const Assessment& device, Part part) {
  const bool is_entry = part != &Evidence::families && part != &Evidence::features;
  std::set<std::string> passed;
  for (const auto& [family, results] : device.evidence.families) {
    if (!is_entry || rows.empty() || those(results, has_failed).empty()) continue;
    for (const Result* result : those(results, has_succeeded)) passed.insert(other_parameters(*result));
  }
  for (Row& row : rows) {
    if (const auto found = (device.evidence.*part).find(row.name); found != (device.evidence.*part).end()) {
      row.cells.push_back(is_entry ? entry_cell(found->second, passed) : cell_of(found->second));
    } else {
      row.cells.push_back({part == &Evidence::families ? Support::not_tested : Support::not_advertised});
    }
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
    for (const auto& [name, results] : device->evidence.*part) names.insert(name);
  }
  return rows_named(names, devices, part);
}

// Every feature has a row, even if no device has it.
std::vector<Row> feature_rows(Devices devices) {
  std::vector<std::string> names;
  for (const FeatureInfo& info : all_features()) {
    if (is_matrix_feature(info)) names.push_back(describe(info.feature));
  }
  return rows_named(names, devices, &Evidence::features);
}

std::vector<Row> rule_rows(Devices devices) {
  std::vector<Row> rows;
  for (size_t column = 0; column < devices.size(); ++column) {
    for (const RuleList::Row& rule : devices[column]->part->device->rule_list.rules) {
      auto row = std::ranges::find(rows, rule.id, &Row::name);
      if (row == rows.end()) row = rows.insert(row, {rule.id, std::vector<Cell>(devices.size()), rule.text});
      row->cells[column] = cell_of(devices[column]->verdicts.rules.at(rule.id));
    }
  }
  return rows;
}

}  // namespace

Assessment assessment_of(const DeviceResults& part, const RunRecord& record) {
  return {&part, scope_of(options_for(record.options, part.device)), verdicts_of(part), faults_of(part),
          part.device == nullptr ? Evidence{} : evidence_of(*part.device, part.results)};
}

std::string_view name_of(Support support) {
  constexpr auto names = std::to_array<std::string_view>(
      {"not advertised", "not tested", "compiles", "verified", "failing", "measured", "not measured"});
  return names.at(static_cast<size_t>(support));
}

Cell cell_of(const ResultList& results) {
  const Tally tally = tally_of(results);
  const Support support = support_of(tally);
  std::vector<std::string> details;
  if (support == Support::failing) details.push_back(fmt::format("{} of {}", tally.failures(), tally.judged()));
  if (support == Support::verified) details.push_back(fmt::format("{} passed", tally.passed));
  if (support == Support::compiles) details.push_back(fmt::format("{} compiled", tally.compiled));
  if (tally.known_failures > 0) details.push_back(fmt::format("{} known", tally.known_failures));
  if (tally.warnings > 0) details.push_back(fmt::format("{} with warnings", tally.warnings));
  if (tally.disputed > 0) details.push_back(fmt::format("{} disputed", tally.disputed));
  if (tally.errors > 0) details.push_back(fmt::format("{} in error", tally.errors));
  return {support, fmt::to_string(fmt::join(details, ", ")), those(results, has_failed)};
}

CapabilityMatrix matrix_of(std::span<const Assessment> devices) {
  CapabilityMatrix matrix;
  for (const Assessment& device : devices) {
    if (device.part->device != nullptr) matrix.columns.push_back(&device);
  }
  const Devices columns = matrix.columns;
  if (columns.empty()) return matrix;
  matrix.sections = {
      {"Entries", "A_B_C_Result_MxNxK", rows_of(columns, &Evidence::entries)},
      {"Entries with flexible dimensions", "Multiples of", rows_of(columns, &Evidence::flexible_entries)},
      {"Entries of the properties2 query", "A_B_C_Result_MxNxK", rows_of(columns, &Evidence::properties2_entries)},
      {"Speed", "Peak rate of", speed_rows(columns)},
      {"Rules", "Rule", rule_rows(columns)},
      {"Features", "Feature", feature_rows(columns)},
      {"Families", "Family", rows_of(columns, &Evidence::families)},
  };
  std::erase_if(matrix.sections, [](const CapabilityMatrix::Section& section) { return section.rows.empty(); });
  return matrix;
}

}  // namespace coopcheck
