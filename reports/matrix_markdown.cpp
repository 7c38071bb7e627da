#include <fmt/ranges.h>

#include "framework/files/text.hpp"
#include "reports/matrix.hpp"

namespace coopcheck {
namespace {

constexpr std::string_view legend =
    "- **verified**: cases ran, and none failed.\n"
    "- **compiles**: pipelines were created, and nothing was dispatched.\n"
    "- **failing**: a case failed, whether or not a baseline knows it.\n"
    "- **not tested**: advertised, but no case of this run judged it; or a family that was not run.\n"
    "- **not advertised**: the device does not offer it.\n";

// Nothing in a code span is markup, a link or a mention. Only a backtick or a table's bar could end it.
std::string code(std::string_view text) { return text.empty() ? "" : fmt::format("`{}`", printable_line(text, "`|")); }

std::string table_line(const std::vector<std::string>& cells) {
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::string table_head(const std::vector<std::string>& cells) {
  return table_line(cells) + table_line(std::vector<std::string>(cells.size(), "---"));
}

std::string text_of(const CapabilityMatrix::Cell& cell) {
  const std::string counts = counts_of(cell);
  const std::string word =
      fmt::format("{0}{1}{0}", cell.support == Support::failing ? "**" : "", name_of(cell.support));
  return counts.empty() ? word : fmt::format("{} ({})", word, counts);
}

}  // namespace

std::string markdown_of(const CapabilityMatrix& matrix, bool complete) {
  std::string text = "# Cooperative-matrix capabilities\n\n";
  if (!complete) text += "**The run is incomplete:** it stopped before every case had a result.\n\n";
  if (matrix.columns.empty()) return text + "No device was tested.\n";

  std::vector<std::string> headings{""};
  text += table_head({"Device", "Name", "Driver", "Kind"});
  for (const auto& [slug, identity, measured] : matrix.columns) {
    const std::string nature(identity.nature());
    text += table_line({code(slug), code(identity.device_name), code(driver_of(identity)), nature});
    headings.push_back(nature == "hardware" ? code(slug) : fmt::format("{} ({})", code(slug), nature));
  }
  text.append("\n").append(legend);

  for (const CapabilityMatrix::Section& section : matrix.sections) {
    headings.front() = section.heading;
    text += fmt::format("\n## {}\n\n{}", section.title, table_head(headings));
    for (const CapabilityMatrix::Row& row : section.rows) {
      std::vector<std::string> cells{code(row.name)};
      for (const CapabilityMatrix::Cell& cell : row.cells) cells.push_back(text_of(cell));
      text += table_line(cells);
    }
  }
  return text;
}

}  // namespace coopcheck
