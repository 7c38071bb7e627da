#include <fmt/format.h>

#include <inja/inja.hpp>
#include <set>

#include "framework/files/text.hpp"
#include "reports/common_ground.hpp"
#include "reports/matrix.hpp"

namespace coopcheck {
namespace {

using Json = inja::json;
using Results = std::span<const Result* const>;

// These keep the page small, however many cases fail.
constexpr size_t max_families = 12;
constexpr size_t examples_per_cell = 6;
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

// The first of each outcome, then others from all over the list. One with a bundle is worth more than one without.
ResultList examples_of(Results family, size_t count) {
  ResultList examples;
  std::set<std::string_view> outcomes;
  for (const Result* result : family) {
    if (has_bundle(*result) && outcomes.insert(outcome_of(*result)).second) examples.push_back(result);
  }
  for (const Result* result : family) {
    if (outcomes.insert(outcome_of(*result)).second) examples.push_back(result);
  }
  for (size_t i = 0; i < count && examples.size() < count; ++i) {
    add_distinct(examples, family[i * family.size() / count]);
  }
  return examples;
}

// The data of page/index.html. The template escapes all text; what is not printable is spelled out here.
class Page {
 public:
  Page(const RunRecord& record, std::span<const DeviceResults> devices) : record_(record), devices_(devices) {}

  Json data_of(const CapabilityMatrix& matrix) && {
    Json data{{"version", printable_line(record_.version)},
              {"tier", name_of(record_.options.tier)},
              {"seed", record_.options.seed},
              {"filters", printable_line(joined_filters())},
              {"complete", record_.complete},
              {"shard", record_.options.shard.index},
              {"shards", record_.options.shard.count},
              {"devices", Json::array()},
              {"sections", Json::array()},
              {"strays", Json::array()}};
    for (const DeviceResults& part : devices_) {
      if (part.device == nullptr) {
        data["strays"].push_back(outcome(part));
      } else {
        columns_.push_back(&part);
        data["devices"].push_back(device(part));
      }
    }
    for (const CapabilityMatrix::Section& each : matrix.sections) data["sections"].push_back(section(each));
    add_measurements(data["sections"], matrix.columns);
    data["panels"] = std::move(panels_);
    data["pictures"] = std::move(pictures_);
    return data;
  }

 private:
  [[nodiscard]] std::string joined_filters() const {
    std::string text;
    for (const std::string& filter : record_.options.filters) text += (text.empty() ? "" : " ") + filter;
    return text;
  }

  Json outcome(const DeviceResults& part) {
    const Tally& tally = part.tally;
    const ResultList unexpected = those(part.results, is_unexpected);
    return {{"slug", printable_line(part.slug)},
            {"passed", tally.passed},
            {"known", tally.known_failures},
            {"unexpected", unexpected.size()},
            {"panel", panel("Unexpected results", part, unexpected)}};
  }

  Json device(const DeviceResults& part) {
    const Identity& identity = part.device->capabilities.identity;
    Json json = outcome(part);
    json["name"] = printable_line(identity.device_name);
    json["driver"] = printable_line(driver_of(identity));
    json["label"] = identity.nature();
    return json;
  }

  Json section(const CapabilityMatrix::Section& section) {
    Json rows = Json::array();
    for (const CapabilityMatrix::Row& row : section.rows) {
      Json cells = Json::array();
      for (const CapabilityMatrix::Cell& cell : row.cells) {
        cells.push_back({{"state", name_of(cell.support)},
                         {"text", counts_of(cell)},
                         {"panel", panel(row.name, *columns_.at(cells.size()), cell.failures)}});
      }
      rows.push_back(row_of(row.name, " of ", std::move(cells)));
    }
    return {{"title", section.title}, {"heading", section.heading}, {"rows", std::move(rows)}};
  }

  // What follows `separator` in the name is shown more quietly.
  static Json row_of(std::string_view name, std::string_view separator, Json cells) {
    const size_t end = name.rfind(separator);
    return {{"name", printable_line(name.substr(0, end))},
            {"aside", end == std::string_view::npos ? "" : printable_line(name.substr(end + separator.size()))},
            {"cells", std::move(cells)}};
  }

  static void add_measurements(Json& sections, const std::vector<CapabilityMatrix::Column>& columns) {
    std::set<std::string> keys;
    for (const CapabilityMatrix::Column& column : columns) {
      for (const auto& [key, value] : column.measured) keys.insert(key);
    }
    Json fingerprints{{"title", "Numerical fingerprints"}, {"heading", "Measured, never judged"}};
    Json others{{"title", "Other measurements"}, {"heading", "Measured, never judged"}};
    for (const std::string& key : keys) {
      Json cells = Json::array();
      for (const CapabilityMatrix::Column& column : columns) {
        const auto found = column.measured.find(key);
        cells.push_back({{"state", found == column.measured.end() ? "not measured" : "measured"},
                         {"text", found == column.measured.end() ? "" : clipped(found->second, max_message_bytes)},
                         {"panel", 0}});
      }
      const bool is_fingerprint = key.starts_with(fingerprint_prefix);
      const std::string name = key.substr(is_fingerprint ? fingerprint_prefix.size() : 0);
      (is_fingerprint ? fingerprints : others)["rows"].push_back(row_of(name, "/", std::move(cells)));
    }
    if (fingerprints.contains("rows")) sections.push_back(std::move(fingerprints));
    if (others.contains("rows")) sections.push_back(std::move(others));
  }

  // The number of a new panel that explains these results, or 0 if there are none.
  size_t panel(std::string_view title, const DeviceResults& part, Results results) {
    if (results.empty()) return 0;
    std::vector<Results> families = by_family(results);
    std::ranges::stable_partition(families, [](Results family) { return !those(family, is_unexpected).empty(); });
    const size_t shown = std::min(families.size(), max_families);
    Json json{{"id", panels_.size() + 1},
              {"title", printable_line(title)},
              {"device", printable_line(part.slug)},
              {"more_families", families.size() - shown}};
    for (const Results family : std::span(families).first(shown)) {
      json["families"].push_back(family_part(part, family, std::max<size_t>(examples_per_cell / shown, 1)));
    }
    panels_.push_back(std::move(json));
    return panels_.size();
  }

  Json family_part(const DeviceResults& part, Results family, size_t count) {
    // A known failure must not crowd out a new one.
    const ResultList unexpected = those(family, is_unexpected);
    const ResultList examples = examples_of(unexpected.empty() ? family : unexpected, count);
    // The cell is no part of the answer: all that fails in an entry's cell has that entry in common.
    const Results whole = family_around(part, *family.front());
    const auto [common, is_new] = common_grounds_.try_emplace({whole.front(), unexpected.empty()});
    if (is_new)
      common->second = common_ground(those(whole, unexpected.empty() ? is_known_failure : is_unexpected), part);
    Json json{{"name", printable_line(family_of(family.front()->name))},
              {"count", counted(family.size(), "case")},
              {"common", common->second},
              {"more", family.size() - examples.size()}};
    for (const Result* result : examples) json["examples"].push_back(example(part, *result));
    return json;
  }

  Json example(const DeviceResults& part, const Result& result) {
    const Verdict& verdict = result.verdict;
    return {{"name", printable_line(result.name)},
            {"outcome", fmt::format("{}{}", is_known_failure(result) ? "known " : "", outcome_of(result))},
            {"message", clipped(verdict.message, max_message_bytes)},
            {"rerun", rerun_command(record_.options, part.device, result)},
            {"bundle", has_bundle(result) ? verdict.bundle : ""},
            {"cover", bundle_cover},
            {"picture", picture(verdict.picture)}};
  }

  // Equal pictures share one path.
  Json picture(std::string_view text) {
    if (trimmed(text).empty()) return nullptr;
    const std::vector<std::string_view> rows = split(trimmed(text), '\n');
    const auto [known, is_new] = picture_numbers_.try_emplace(text, pictures_.size());
    if (is_new) pictures_.push_back(strokes_of(rows));
    const size_t longest = std::max(rows.size(), rows.front().size());
    const size_t pixels = std::clamp<size_t>(256 / longest, 1, 16);
    return {{"number", known->second},
            {"rows", rows.size()},
            {"columns", rows.front().size()},
            {"pixels", pixels},
            {"wrong", std::ranges::count(text, '#')}};
  }

  const RunRecord& record_;
  std::span<const DeviceResults> devices_;
  std::vector<const DeviceResults*> columns_;
  Json panels_ = Json::array();
  Json pictures_ = Json::array();
  std::map<std::string_view, size_t> picture_numbers_;
  std::map<std::pair<const Result*, bool>, std::string> common_grounds_;  // By family, and whether they are known.
};

}  // namespace

std::string html_of(const CapabilityMatrix& matrix, const RunRecord& record, std::span<const DeviceResults> devices) {
  const std::map<std::string, std::string_view> files{
#include "page.inc"
  };
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_search_included_templates_in_files(false);
  environment.set_include_callback(
      [&](const auto& /*folder*/, const std::string& name) { return environment.parse(files.at(name)); });
  return environment.render(files.at("index.html"), Page(record, devices).data_of(matrix));
}

}  // namespace coopcheck
