#include <fmt/ranges.h>

#include "framework/files/text.hpp"
#include "reports/matrix.hpp"

namespace coopcheck {
namespace {

constexpr std::string_view legend =
    "- **verified**: cases ran, and none failed.\n"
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
  const Tally& tally = cell.tally;
  const bool failing = cell.support == Support::failing;
  std::vector<std::string> details;
  if (failing) details.push_back(fmt::format("{} of {}", tally.failures(), tally.judged()));
  if (cell.support == Support::verified) details.push_back(fmt::format("{} passed", tally.passed));
  if (tally.known_failures > 0) details.push_back(fmt::format("{} known", tally.known_failures));
  if (tally.warnings > 0) details.push_back(fmt::format("{} with warnings", tally.warnings));
  if (tally.errors > 0) details.push_back(fmt::format("{} in error", tally.errors));

  const std::string word = fmt::format("{0}{1}{0}", failing ? "**" : "", name_of(cell.support));
  return details.empty() ? word : fmt::format("{} ({})", word, fmt::join(details, ", "));
}

}  // namespace

std::string markdown_of(const CapabilityMatrix& matrix, bool complete) {
  std::string text = "# Cooperative-matrix capabilities\n\n";
  if (!complete) text += "**The run is incomplete:** it stopped before every case had a result.\n\n";
  if (matrix.columns.empty()) return text + "No device was tested.\n";

  std::vector<std::string> headings{""};
  text += table_head({"Device", "Name", "Driver", "Kind"});
  for (const auto& [slug, identity] : matrix.columns) {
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
