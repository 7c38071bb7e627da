#include <fmt/ranges.h>

#include "framework/files/text.hpp"
#include "reports/analysis/matrix.hpp"

namespace coopcheck {
namespace {

using Cell = CapabilityMatrix::Cell;

constexpr std::string_view legend =
    "- **verified**: cases ran, and none failed. An entry is not charged with a fault that any shape would show.\n"
    "- **compiles**: pipelines were created, and nothing was dispatched.\n"
    "- **failing**: a case failed, whether or not a baseline knows it.\n"
    "- **not tested**: advertised, but no case of this run judged it; or a family that was not run.\n"
    "- **does not apply**: the device's limits let no case of the rule run.\n"
    "- **not advertised**: the device does not offer it.\n";

// Nothing in a code span is markup, a link or a mention. Only a backtick or a table's bar could end it.
std::string code(std::string_view text) { return text.empty() ? "" : fmt::format("`{}`", printable_line(text, "`|")); }

std::string table_line(const std::vector<std::string>& cells) {
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::string table_head(const std::vector<std::string>& cells) {
  return table_line(cells) + table_line(std::vector<std::string>(cells.size(), "---"));
}

std::string state_with(std::string_view state, bool is_bad, const std::string& details) {
  const std::string word = fmt::format("{0}{1}{0}", is_bad ? "**" : "", state);
  return details.empty() ? word : fmt::format("{} ({})", word, details);
}

std::string text_of(const Cell& cell) {
  if (cell.support == Support::measured) return code(cell.text);
  return state_with(name_of(cell.support), cell.support == Support::failing, cell.text);
}

std::string verdicts_table(const CapabilityMatrix& matrix, std::vector<std::string> headings) {
  headings.front() = "Extension";
  std::string text = table_head(headings);
  for (const std::string_view extension : extensions_in(matrix)) {
    std::vector<std::string> cells{code(extension)};
    for (const Assessment* device : matrix.columns) {
      const ExtensionVerdict verdict = verdict_on(extension, *device);
      cells.push_back(
          state_with(name_of(verdict.standing), verdict.standing == Standing::new_failures, details_of(verdict)));
    }
    text += table_line(cells);
  }
  return text;
}

std::string faults_table(const CapabilityMatrix& matrix) {
  std::string text;
  for (const Assessment* device : matrix.columns) {
    for (const Fault& fault : device->faults) {
      std::string title = code(fault.title);
      for (const std::string& remark : remarks_on(fault)) title += ' ' + code(remark);
      text += table_line({code(device->part->slug), title, state_with(size_of(fault), !fault.is_known(), ""),
                          code(fault.shares.front().common), code(fault.example->name)});
    }
  }
  return text.empty() ? "" : "\n## Faults\n\n" + table_head({"Device", "Fault", "Size", "In common", "Example"}) + text;
}

std::string section_table(const CapabilityMatrix::Section& section, std::vector<std::string> headings) {
  headings.front() = section.heading;
  std::string text = fmt::format("\n## {}\n\n{}", section.title, table_head(headings));
  for (const CapabilityMatrix::Row& row : section.rows) {
    std::vector<std::string> cells{code(row.name)};
    for (const Cell& cell : row.cells) cells.push_back(text_of(cell));
    text += table_line(cells);
  }
  return text;
}

}  // namespace

std::string markdown_of(const CapabilityMatrix& matrix, bool complete) {
  std::string text = "# Cooperative-matrix capabilities\n\n";
  if (!complete) text += "**The run is incomplete:** it stopped before every case had a result.\n\n";
  if (matrix.columns.empty()) return text + "No device was tested.\n";

  std::vector<std::string> headings{""};
  text += table_head({"Device", "Name", "Driver", "Kind", "Cases"});
  for (const Assessment* device : matrix.columns) {
    const Identity& identity = device->part->device->capabilities.identity;
    const std::string slug = code(device->part->slug);
    const std::string nature(identity.nature());
    text += table_line({slug, code(identity.device_name), code(driver_of(identity)), nature, device->scope});
    headings.push_back(nature == "hardware" ? slug : fmt::format("{} ({})", slug, nature));
  }
  text +=
      fmt::format("\n{}\n{}\n{}\n{}", verdicts_table(matrix, headings), not_conformance, faults_table(matrix), legend);
  for (const CapabilityMatrix::Section& section : matrix.sections) text += section_table(section, headings);
  return text;
}

}  // namespace coopcheck
