// index.html. The template escapes all text; what is not printable is spelled out here.

#include <fmt/ranges.h>

#include <inja/inja.hpp>
#include <ranges>
#include <set>
#include <unordered_map>

#include "framework/files/text.hpp"
#include "reports/analysis/speed.hpp"
#include "reports/formats/panel.hpp"

namespace coopcheck {
namespace {

using Json = nlohmann::json;
using Cell = CapabilityMatrix::Cell;

// These keep the page small, however many cases fail.
constexpr size_t most_faults = 300;
constexpr size_t most_links = 4;
constexpr size_t max_message_bytes = 2000;

constexpr std::string_view fingerprint_prefix = "fingerprint/";

// The template escapes all markup. So these control characters, which no printable text has, stand in for it.
constexpr char may_break = '\x01';
constexpr char code_starts = '\x02';
constexpr char code_ends = '\x03';

// Lets a long name break between its words. A short one is easier to read in one piece.
std::string with_breaks(std::string_view name) {
  constexpr size_t longest_whole = 20;
  std::string marked;
  char before = ' ';
  for (const char c : name) {
    const bool is_hump = before >= 'a' && before <= 'z' && c >= 'A' && c <= 'Z';
    if (name.size() > longest_whole && (is_hump || before == '_' || before == '/')) marked += may_break;
    marked += before = c;
  }
  return marked;
}

// The same for each name in a text. What stands in backticks becomes code.
std::string with_marks(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ' ');
  std::string marked = fmt::to_string(fmt::join(words | std::views::transform(with_breaks), " "));
  auto ticks = std::ranges::count(marked, '`') / 2 * 2;
  for (char& c : marked) {
    if (c == '`' && ticks > 0) c = ticks-- % 2 == 0 ? code_starts : code_ends;
  }
  return marked;
}

std::string with_markup(std::string_view page) {
  std::string html;
  for (const char c : page) {
    switch (c) {
      case may_break: html += "<wbr>"; break;
      case code_starts: html += "<code>"; break;
      case code_ends: html += "</code>"; break;
      default: html += c;
    }
  }
  return html;
}

// The rows of one kind of measurement.
CapabilityMatrix::Section measurements_of(const CapabilityMatrix& matrix, bool of_fingerprints) {
  std::set<std::string> keys;
  for (const Assessment* device : matrix.columns) {
    for (const auto& [key, value] : device->evidence.measured) {
      if (!is_rate(key) && key.starts_with(fingerprint_prefix) == of_fingerprints) keys.insert(key);
    }
  }
  CapabilityMatrix::Section section{of_fingerprints ? "Numerical fingerprints" : "Other measurements",
                                    "Measured, never judged"};
  for (const std::string& key : keys) {
    CapabilityMatrix::Row row{key.substr(of_fingerprints ? fingerprint_prefix.size() : 0)};
    for (const Assessment* device : matrix.columns) {
      const auto& measured = device->evidence.measured;
      const auto found = measured.find(key);
      row.cells.push_back(found == measured.end() ? Cell{Support::not_measured}
                                                  : Cell{Support::measured, found->second});
    }
    section.rows.push_back(std::move(row));
  }
  return section;
}

class Page {
 public:
  Page(const RunRecord& record, const OutputFolder& out) : record_(&record), maker_(out, record.options) {}

  Json data_of(const CapabilityMatrix& matrix, std::span<const Assessment> devices) && {
    const RunOptions& options = record_->options;
    Json data{{"version", printable_line(record_->version)},
              {"date", printable_line(record_->date)},
              {"seed", options.seed},
              {"filters", printable_line(fmt::to_string(fmt::join(options.filters, " ")))},
              {"complete", record_->complete},
              {"disclaimer", not_conformance},
              {"devices", Json::array()},
              {"strays", Json::array()},
              {"sections", Json::array()}};
    for (const Assessment& each : devices) {
      Json json = faults(each);
      if (each.part->device != nullptr) add_device(json, each, matrix);
      data[each.part->device == nullptr ? "strays" : "devices"].push_back(std::move(json));
    }
    for (const CapabilityMatrix::Section& each : matrix.sections) add_section(data["sections"], each, " of ");
    for (const bool of_fingerprints : {true, false})
      add_section(data["sections"], measurements_of(matrix, of_fingerprints), "/");
    data["panels"] = std::move(panels_);
    return data;
  }

 private:
  Json faults(const Assessment& device) {
    const size_t shown = std::min(device.faults.size(), most_faults);
    Json json{{"slug", printable_line(device.part->slug)},
              {"faults", Json::array()},
              {"more_faults", device.faults.size() - shown}};
    for (const Fault& fault : std::span(device.faults).first(shown)) {
      Json panel = maker_.panel_of(fault, *device.part);
      const size_t id = panels_.size() + 1;
      panel["id"] = id;
      panels_.push_back(std::move(panel));
      json["faults"].push_back({{"id", id},
                                {"title", fault.title},
                                {"size", size_of(fault)},
                                {"known", fault.is_known()},
                                {"on_record", fault.is_on_record()}});
      for (const Result* result : fault.results()) fault_ids_[result] = id;
    }
    return json;
  }

  void add_device(Json& json, const Assessment& device, const CapabilityMatrix& matrix) const {
    const Identity& identity = device.part->device->capabilities.identity;
    const Tally& tally = device.part->tally;
    json.update({{"name", printable_line(identity.device_name)},
                 {"driver", printable_line(driver_of(identity))},
                 {"label", identity.nature()},
                 {"scope", device.scope},
                 {"passed", tally.passed},
                 {"compiled", tally.compiled},
                 {"known", tally.known_failures},
                 {"disputed", tally.disputed},
                 {"unexpected", tally.unexpected},
                 {"verdicts", Json::array()},
                 {"absent", Json::array()},
                 {"entries", device.evidence.columns},
                 {"coverage", Json::array()}});
    Standing worst = tally.failed > 0 ? Standing::new_failures : Standing::not_advertised;
    for (const std::string_view extension : extensions_in(matrix)) {
      const ExtensionVerdict verdict = verdict_on(extension, device);
      worst = std::max(worst, verdict.standing);
      json[verdict.standing == Standing::not_advertised ? "absent" : "verdicts"].push_back(
          {{"extension", printable_line(extension)},
           {"standing", name_of(verdict.standing)},
           {"details", details_of(verdict)}});
    }
    // Queries pass even where no shader is dispatched.
    json["standing"] = name_of(worst == Standing::no_failure && tally.compiled > 0 ? Standing::compiled_only : worst);
    for (const auto& [family, lists] : device.evidence.grid) {
      CapabilityMatrix::Row each{family};
      std::ranges::transform(lists, std::back_inserter(each.cells), cell_of);
      json["coverage"].push_back(row(each, " of "));
    }
  }

  void add_section(Json& sections, const CapabilityMatrix::Section& section, std::string_view separator) const {
    if (section.rows.empty()) return;
    Json json{{"title", section.title}, {"heading", section.heading}, {"multiples", section.has_multiples}};
    for (const CapabilityMatrix::Row& each : section.rows) json["rows"].push_back(row(each, separator));
    sections.push_back(std::move(json));
  }

  // What follows `separator` in the name is shown more quietly.
  [[nodiscard]] Json row(const CapabilityMatrix::Row& row, std::string_view separator) const {
    const size_t end = row.name.rfind(separator);
    Json json{{"name", printable_line(row.name.substr(0, end))},
              {"aside", end == std::string::npos ? "" : printable_line(row.name.substr(end + separator.size()))},
              {"wording", printable_line(row.wording)}};
    for (const Cell& cell : row.cells) {
      json["cells"].push_back({{"state", name_of(cell.support)},
                               {"text", clipped(cell.text, max_message_bytes)},
                               {"reason", clipped(cell.reason, max_message_bytes)},
                               {"faults", faults_behind(cell)},
                               {"bar", cell.bar}});
    }
    return json;
  }

  // New faults have the lower numbers.
  [[nodiscard]] std::vector<size_t> faults_behind(const Cell& cell) const {
    std::set<size_t> ids;
    for (const Result* failure : cell.failures) {
      if (const auto found = fault_ids_.find(failure); found != fault_ids_.end()) ids.insert(found->second);
    }
    return {ids.begin(), std::next(ids.begin(), static_cast<ptrdiff_t>(std::min(ids.size(), most_links)))};
  }

  const RunRecord* record_;
  Panels maker_;
  Json panels_ = Json::array();
  std::unordered_map<const Result*, size_t> fault_ids_;
};

}  // namespace

std::string html_of(const CapabilityMatrix& matrix, const RunRecord& record, std::span<const Assessment> devices,
                    const OutputFolder& out) {
  const std::map<std::string, std::string_view> files{
#include "page.inc"
  };
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_lstrip_blocks(true);
  environment.set_search_included_templates_in_files(false);
  environment.set_include_callback(
      [&](const auto& /*folder*/, const std::string& name) { return environment.parse(files.at(name)); });
  environment.add_callback("text", 1,
                           [](inja::Arguments& arguments) { return with_marks(arguments.at(0)->get<std::string>()); });
  return with_markup(environment.render(files.at("index.html"), Page(record, out).data_of(matrix, devices)));
}

}  // namespace coopcheck
