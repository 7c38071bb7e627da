#include "reports/analysis/matrix.hpp"

#include <fmt/ranges.h>

#include <array>
#include <set>

#include "framework/files/text.hpp"
#include "reports/analysis/lost_support.hpp"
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

// The failures that are not due to the row's subject do not make it fail.
Cell cell_without(ResultList results, const auto& is_not_due) {
  const ResultList failures = those(results, has_failed);
  const size_t others = std::erase_if(results, [&](const Result* x) { return has_failed(*x) && is_not_due(*x); });
  Cell cell = cell_of(results);
  if (cell.failures.empty()) cell.failures = failures;
  if (others > 0)
    cell.text += fmt::format("{}{} not due to it", cell.text.empty() ? "" : ", ", counted(others, "failure"));
  return cell;
}

// A row for each name that some device has, with no cells.
std::vector<Row> named_rows(Devices devices, Part part) {
  std::set<std::string> names;
  for (const Assessment* device : devices) {
    for (const auto& [name, results] : device->evidence.*part) names.insert(name);
  }
  std::vector<Row> rows;
  std::ranges::transform(names, std::back_inserter(rows), [](const std::string& name) { return Row{name}; });
  return rows;
}

Cell absent_entry(const std::string& name, const Capabilities& device) {
  const std::optional<Entry> entry = entry_named(name);
  for (const Entry& granule : device.flexible_entries) {
    if (entry && is_multiple(*entry, granule)) return {.reason = "The multiples of " + name_of(granule) + " cover it."};
  }
  return {};
}

// An entry does not fail for a fault that any shape would show: either the case does nothing but multiply, or the same
// case passes on another entry.
std::vector<Row> entry_rows(Devices devices, Part part) {
  std::vector<Row> rows = named_rows(devices, part);
  for (const Assessment* device : devices) {
    std::set<std::string> passed;
    for (const auto& [family, results] : device->evidence.families) {
      if (rows.empty() || those(results, has_failed).empty()) continue;
      for (const Result* result : those(results, has_succeeded)) passed.insert(other_parameters(*result));
    }
    const auto is_not_due = [&](const Result& x) {
      return x.role != Role::multiply && !passed.contains(other_parameters(x));
    };
    for (Row& row : rows) {
      const auto found = (device->evidence.*part).find(row.name);
      row.cells.push_back(found == (device->evidence.*part).end()
                              ? absent_entry(row.name, device->part->device->capabilities)
                              : cell_without(found->second, is_not_due));
    }
  }
  return rows;
}

// The evidence has only the families that were selected. What another needs is known from the devices that ran it.
std::vector<Row> family_rows(Devices devices) {
  std::map<std::string, FeatureSet> needs;
  for (const Assessment* device : devices) {
    for (const auto& [family, results] : device->evidence.families) needs[family].add(results.front()->needs);
  }
  std::vector<Row> rows = named_rows(devices, &Evidence::families);
  for (Row& row : rows) {
    for (const Assessment* device : devices) {
      const auto found = device->evidence.families.find(row.name);
      if (found == device->evidence.families.end()) {
        const bool could_run = device->part->device->capabilities.features.has_all(needs.at(row.name));
        row.cells.push_back({could_run ? Support::not_tested : Support::not_advertised});
      } else if (Cell& cell = row.cells.emplace_back(cell_of(found->second)); cell.support == Support::not_advertised) {
        cell.reason = found->second.front()->verdict.message;
      }
    }
  }
  return rows;
}

// Every feature has a row, even if no device has it. It fails only with its extension.
std::vector<Row> feature_rows(Devices devices) {
  std::vector<Row> rows;
  for (const FeatureInfo& info : all_features()) {
    if (!is_matrix_feature(info)) continue;
    Row& row = rows.emplace_back(describe(info.feature));
    for (const Assessment* device : devices) {
      const auto is_not_due = [&](const Result& x) { return device->verdicts.blamed.at(&x) != info.extension; };
      const auto found = device->evidence.features.find(row.name);
      row.cells.push_back(found == device->evidence.features.end() ? Cell{} : cell_without(found->second, is_not_due));
    }
  }
  return rows;
}

std::vector<Row> rule_rows(Devices devices) {
  std::vector<Row> rows;
  for (size_t column = 0; column < devices.size(); ++column) {
    for (const RuleList::Row& rule : devices[column]->part->device->rule_list.rules) {
      auto row = std::ranges::find(rows, rule.id, &Row::name);
      if (row == rows.end()) row = rows.insert(row, {rule.id, std::vector<Cell>(devices.size()), rule.text});
      const RuleVerdict& verdict = devices[column]->verdicts.rules.at(rule.id);
      Cell& cell = row->cells[column] = verdict.applies ? cell_of(verdict.results) : Cell{Support::does_not_apply};
      if (cell.support != Support::compiles) cell.reason = verdict.reason;
    }
  }
  return rows;
}

}  // namespace

Assessment assessment_of(const DeviceResults& part, const RunRecord& record) {
  Evidence evidence = part.device == nullptr ? Evidence{} : evidence_of(*part.device, part.results);
  Verdicts verdicts = verdicts_of(part, evidence);
  return {&part, scope_of(options_for(record.options, part.device)), std::move(evidence), std::move(verdicts),
          faults_of(part)};
}

std::string_view name_of(Support support) {
  constexpr auto names = std::to_array<std::string_view>({"not advertised", "does not apply", "not tested", "compiles",
                                                          "verified", "failing", "measured", "not measured"});
  return names.at(static_cast<size_t>(support));
}

std::vector<std::string_view> extensions_in(const CapabilityMatrix& matrix) {
  std::vector<std::string_view> extensions;
  for (const Assessment* device : matrix.columns) {
    for (const ExtensionVerdict& verdict : device->verdicts.extensions) add_distinct(extensions, verdict.extension);
  }
  return extensions;
}

ExtensionVerdict verdict_on(std::string_view extension, const Assessment& device) {
  const auto found = std::ranges::find(device.verdicts.extensions, extension, &ExtensionVerdict::extension);
  return found == device.verdicts.extensions.end() ? ExtensionVerdict{extension} : *found;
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
      {"Entries", "A_B_C_Result_MxNxK", entry_rows(columns, &Evidence::entries)},
      {"Entries with flexible dimensions", "Multiples of", entry_rows(columns, &Evidence::flexible_entries), true},
      {"Entries of the properties2 query", "A_B_C_Result_MxNxK", entry_rows(columns, &Evidence::properties2_entries)},
      {"Speed", "Peak rate of", speed_rows(columns)},
      {"Rules", "Rule", rule_rows(columns)},
      {"Features", "Feature", feature_rows(columns)},
      {"Families", "Family", family_rows(columns)},
  };
  std::erase_if(matrix.sections, [](const CapabilityMatrix::Section& section) { return section.rows.empty(); });
  return matrix;
}

}  // namespace coopcheck
