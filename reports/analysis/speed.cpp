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
  double highest = 0;
  for (const auto* entries : {&device.entries, &device.flexible_entries}) {
    for (const Entry& entry : *entries) {
      CapabilityMatrix::Cell& cell = cells[name_of(entry)] = {Support::not_measured};
      const std::optional<Rate> rate = measured(evidence, matrix_rate_prefix, name_of(entry));
      if (!rate) continue;
      cell = {.support = Support::measured, .text = text_of(*rate), .bar = rate->median};
      highest = std::max(highest, rate->median);
      const std::string_view type = name_of(plain_type_of(entry));
      if (const std::optional<Rate> plain = measured(evidence, plain_rate_prefix, type))
        cell.text +=
            fmt::format("; {:.3g} times plain {} at {:.4g}", rate->median / plain->median, type, plain->median);
    }
  }
  for (auto& [name, cell] : cells) cell.bar = highest > 0 ? cell.bar / highest : 0;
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
  return rows;
}

}  // namespace coopcheck
