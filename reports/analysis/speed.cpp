#include "reports/analysis/speed.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/model/rate.hpp"

namespace coopcheck {
namespace {

std::optional<Rate> measured(const Evidence& evidence, std::string_view prefix, std::string_view name) {
  const auto found = evidence.measured.find(std::string(prefix).append(name));
  return found == evidence.measured.end() ? std::nullopt : rate_in(found->second);
}

std::map<std::string, CapabilityMatrix::Cell> cells_of(const Capabilities& device, const Evidence& evidence) {
  std::map<std::string, CapabilityMatrix::Cell> cells;
  std::map<std::string, double> highest;  // By unit.
  std::map<std::string, std::string> units;
  for (const auto* entries : {&device.entries, &device.flexible_entries}) {
    for (const Entry& entry : *entries) {
      CapabilityMatrix::Cell& cell = cells[name_of(entry)] = {Support::not_measured};
      const std::optional<Rate> rate = measured(evidence, matrix_rate_prefix, name_of(entry));
      if (!rate) continue;
      cell = {.support = Support::measured, .text = text_of(*rate), .bar = rate->median};
      highest[rate->unit] = std::max(highest[rate->unit], rate->median);
      units[name_of(entry)] = rate->unit;
      const std::string_view type = name_of(plain_type_of(entry));
      if (const std::optional<Rate> plain = measured(evidence, plain_rate_prefix, type))
        cell.text +=
            fmt::format("; {:.3g} times plain {} at {:.4g}", rate->median / plain->median, type, plain->median);
    }
  }
  for (const auto& [name, unit] : units) cells[name].bar = highest[unit] > 0 ? cells[name].bar / highest[unit] : 0;
  return cells;
}

}  // namespace

bool is_rate(std::string_view key) { return key.starts_with(matrix_rate_prefix) || key.starts_with(plain_rate_prefix); }

std::vector<CapabilityMatrix::Row> speed_rows(std::span<const Assessment* const> devices) {
  std::vector<std::map<std::string, CapabilityMatrix::Cell>> columns;
  std::set<std::string> timed;
  for (const Assessment* device : devices) {
    for (const auto& [name, cell] :
         columns.emplace_back(cells_of(device->part->device->capabilities, device->evidence))) {
      if (cell.support == Support::measured) timed.insert(name);
    }
  }
  std::vector<CapabilityMatrix::Row> rows;
  for (const std::string& name : timed) {
    CapabilityMatrix::Row row{name};
    for (auto& column : columns) row.cells.push_back(column[name]);
    rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, {}, [&](const CapabilityMatrix::Row& row) {
    double fastest = 0;
    for (const Assessment* device : devices)
      fastest = std::max(fastest, measured(device->evidence, matrix_rate_prefix, row.name).value_or(Rate{}).median);
    return std::pair(entry_named(row.name).value_or(Entry{}).a, -fastest);
  });
  return rows;
}

}  // namespace coopcheck
