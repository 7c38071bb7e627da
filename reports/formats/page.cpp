// index.html. The template escapes all text; what is not printable is spelled out here.

#include <fmt/ranges.h>

#include <inja/inja.hpp>
#include <set>
#include <unordered_map>

#include "framework/files/text.hpp"
#include "reports/analysis/speed.hpp"
#include "reports/commands.hpp"

namespace coopcheck {
namespace {

using Json = nlohmann::json;
using Cell = CapabilityMatrix::Cell;

// These keep the page small, however many cases fail.
constexpr size_t most_faults = 300;
constexpr size_t most_links = 4;
constexpr size_t max_message_bytes = 2000;

constexpr std::string_view fingerprint_prefix = "fingerprint/";

// An SVG path whose stroke covers each run of wrong elements.
std::string strokes_of(const std::vector<std::string_view>& rows) {
  std::string path;
  for (size_t y = 0; y < rows.size(); ++y) {
    for (size_t x = rows[y].find('#'); x != std::string_view::npos;) {
      const size_t end = std::min(rows[y].find_first_not_of('#', x), rows[y].size());
      path += fmt::format("M{} {}.5H{}", x, y, end);
      x = rows[y].find('#', end);
    }
  }
  return path;
}

Json picture_of(std::string_view text) {
  if (trimmed(text).empty()) return nullptr;
  const std::vector<std::string_view> rows = split(trimmed(text), '\n');
  const size_t longest = std::max(rows.size(), rows.front().size());
  return {{"strokes", strokes_of(rows)},
          {"rows", rows.size()},
          {"columns", rows.front().size()},
          {"pixels", std::clamp<size_t>(256 / longest, 1, 16)},
          {"wrong", std::ranges::count(text, '#')}};
}

// The web addresses in a baseline's comment. No other scheme becomes a link.
Json links_in(std::string_view comment) {
  Json links = Json::array();
  for (const std::string_view line : split(comment, '\n')) {
    for (std::string_view word : split(line, ' ')) {
      if (word.starts_with('(') || word.starts_with('<')) word.remove_prefix(1);
      word = word.substr(0, word.find_last_not_of(".,;)>") + 1);
      if (word.starts_with("https://") || word.starts_with("http://")) links.push_back(printable_line(word));
    }
  }
  return links;
}

Json panel_of(const Fault& fault, const DeviceResults& part, const RunOptions& options) {
  const Result& example = *fault.example;
  Json json{{"title", title_of(fault)},
            {"size", size_of(fault)},
            {"known", fault.is_known()},
            {"device", printable_line(part.slug)},
            {"remarks", remarks_on(fault)},
            {"links", links_in(example.comment)},
            {"name", printable_line(example.name)},
            {"outcome", outcome_of(example)},
            {"message", clipped(example.verdict.message, max_message_bytes)},
            {"picture", picture_of(example.verdict.picture)},
            {"bundle", has_bundle(example) ? example.verdict.bundle : ""},
            {"cover", bundle_cover},
            {"steps", Json::array()}};
  for (const auto& [family, count, common] : fault.shares)
    json["shares"].push_back(
        {{"family", printable_line(family)}, {"count", counted(count, "case")}, {"common", common}});
  for (const auto& [name, command] : next_steps(options, part.device, example))
    json["steps"].push_back({{"name", name}, {"command", command}});
  return json;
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
  explicit Page(const RunRecord& record) : record_(&record) {}

  Json data_of(const CapabilityMatrix& matrix, std::span<const Assessment> devices) && {
    const RunOptions& options = record_->options;
    Json data{{"version", printable_line(record_->version)},
              {"seed", options.seed},
              {"filters", printable_line(fmt::to_string(fmt::join(options.filters, " ")))},
              {"complete", record_->complete},
              {"disclaimer", not_conformance},
              {"devices", Json::array()},
              {"strays", Json::array()},
              {"sections", Json::array()}};
    for (const Assessment& each : devices) {
      Json json = faults(each);
      if (each.part->device != nullptr) add_device(json, each);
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
      Json panel = panel_of(fault, *device.part, record_->options);
      const size_t id = panels_.size() + 1;
      panel["id"] = id;
      panels_.push_back(std::move(panel));
      json["faults"].push_back(
          {{"id", id}, {"title", title_of(fault)}, {"size", size_of(fault)}, {"known", fault.is_known()}});
      for (const Result* result : fault.results) fault_ids_[result] = id;
    }
    return json;
  }

  void add_device(Json& json, const Assessment& device) const {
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
    for (const ExtensionVerdict& verdict : device.verdicts.extensions) {
      json[verdict.standing == Standing::not_advertised ? "absent" : "verdicts"].push_back(
          {{"extension", verdict.extension},
           {"standing", name_of(verdict.standing)},
           {"details", details_of(verdict)}});
    }
    for (const auto& [family, lists] : device.evidence.grid) {
      CapabilityMatrix::Row each{family};
      std::ranges::transform(lists, std::back_inserter(each.cells), cell_of);
      json["coverage"].push_back(row(each, " of "));
    }
  }

  void add_section(Json& sections, const CapabilityMatrix::Section& section, std::string_view separator) const {
    if (section.rows.empty()) return;
    Json json{{"title", section.title}, {"heading", section.heading}};
    for (const CapabilityMatrix::Row& each : section.rows) json["rows"].push_back(row(each, separator));
    sections.push_back(std::move(json));
  }

  // What follows `separator` in the name is shown more quietly.
  [[nodiscard]] Json row(const CapabilityMatrix::Row& row, std::string_view separator) const {
    const size_t end = row.name.rfind(separator);
    Json json{{"name", printable_line(row.name.substr(0, end))},
              {"aside", end == std::string::npos ? "" : printable_line(row.name.substr(end + separator.size()))},
              {"hint", row.hint}};
    for (const Cell& cell : row.cells) {
      json["cells"].push_back({{"state", name_of(cell.support)},
                               {"text", clipped(cell.text, max_message_bytes)},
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
  Json panels_ = Json::array();
  std::unordered_map<const Result*, size_t> fault_ids_;
};

}  // namespace

std::string html_of(const CapabilityMatrix& matrix, const RunRecord& record, std::span<const Assessment> devices) {
  const std::map<std::string, std::string_view> files{
#include "page.inc"
  };
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_lstrip_blocks(true);
  environment.set_search_included_templates_in_files(false);
  environment.set_include_callback(
      [&](const auto& /*folder*/, const std::string& name) { return environment.parse(files.at(name)); });
  return environment.render(files.at("index.html"), Page(record).data_of(matrix, devices));
}

}  // namespace coopcheck
