#include "reports/formats/panel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "reports/commands.hpp"

namespace coopcheck {
namespace {

// These keep the page small, however many cases fail.
constexpr size_t max_example_bytes = 4000;
constexpr size_t max_first_line_bytes = 160;
constexpr size_t max_shown_file_bytes = 24000;
constexpr size_t most_cases_a_family = 200;
constexpr size_t cases_a_family_when_short = 3;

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

nlohmann::json picture_of(const Verdict& verdict) {
  if (trimmed(verdict.picture).empty()) return nullptr;
  const std::vector<std::string_view> rows = split(trimmed(verdict.picture), '\n');
  const size_t columns = rows.front().size();
  const PicturedMatrix& matrix = verdict.pictured;
  std::string caption = "The wrong elements are filled. (0,0) is at the top left.";
  if (matrix.rows > 0)
    caption = fmt::format("{} rows × {} columns, {} wrong. {}", matrix.rows, matrix.columns, matrix.wrong, caption);
  if (matrix.rows > rows.size() || matrix.columns > columns) {
    caption += fmt::format(" A square stands for {} × {} elements.", (matrix.rows + rows.size() - 1) / rows.size(),
                           (matrix.columns + columns - 1) / columns);
  }
  return {{"strokes", strokes_of(rows)},
          {"rows", rows.size()},
          {"columns", columns},
          {"pixels", std::clamp<size_t>(256 / std::max(rows.size(), columns), 1, 16)},
          {"caption", caption}};
}

// The web addresses in a baseline's comment. No other scheme becomes a link.
nlohmann::json links_in(std::string_view comment) {
  nlohmann::json links = nlohmann::json::array();
  for (const std::string_view line : split(comment, '\n')) {
    for (std::string_view word : split(line, ' ')) {
      if (word.starts_with('(') || word.starts_with('<')) word.remove_prefix(1);
      word = word.substr(0, word.find_last_not_of(".,;)>") + 1);
      if (word.starts_with("https://") || word.starts_with("http://")) links.push_back(printable_line(word));
    }
  }
  return links;
}

}  // namespace

Panels::Panels(const OutputFolder& out, const RunOptions& options)
    : out_(&out), options_(&options), files_(out.written()) {}

std::string Panels::text_in(const std::string& file) const {
  if (!std::ranges::binary_search(files_, file)) return "";
  return clipped(read_file(out_->path() / file, 1024 * mebibyte), max_shown_file_bytes);
}

// A browser would download most of these files rather than show them, so the page holds the two that people read.
nlohmann::json Panels::bundle_of(const Result& example) const {
  const std::string folder = example.verdict.bundle + '/';
  std::vector<std::string> names;
  for (auto file = std::ranges::lower_bound(files_, folder); file != files_.end() && file->starts_with(folder);
       ++file) {
    if (is_plain_word(*file)) names.push_back(file->substr(folder.size()));
  }
  if (!has_bundle(example) || names.empty()) return nullptr;
  const std::string glsl = text_in(folder + "shader.comp");
  return {{"folder", folder},
          {"files", names},
          {"readme", text_in(folder + "README.txt")},
          {"shader", glsl.empty() ? text_in(folder + "shader.spvasm") : glsl}};
}

nlohmann::json Panels::share_of(const Fault::Share& share) {
  const size_t count = share.results.size();
  const size_t shown = std::min({count, most_cases_a_family, std::max(cases_left_, cases_a_family_when_short)});
  cases_left_ -= std::min(shown, cases_left_);
  nlohmann::json json{{"family", printable_line(share.family)},
                      {"count", counted(count, "case")},
                      {"common", share.common},
                      {"folded", share.is_folded},
                      {"more", count - shown}};
  // Evenly spread, so that no form of the family goes unseen.
  for (size_t i = 0; i < shown; ++i) {
    const Result& result = *share.results[i * count / shown];
    json["cases"].push_back({{"name", printable_line(result.name)},
                             {"message", clipped(split(result.verdict.message, '\n').front(), max_first_line_bytes)}});
  }
  return json;
}

nlohmann::json Panels::panel_of(const Fault& fault, const DeviceResults& part) {
  const Result& example = *fault.example;
  nlohmann::json json{{"title", fault.title},
                      {"size", size_of(fault)},
                      {"known", fault.is_known()},
                      {"device", printable_line(part.slug)},
                      {"remarks", remarks_on(fault)},
                      {"links", links_in(example.comment)},
                      {"sighting", fault.is_on_record() ? sighting_of(example.known_fault) : ""},
                      {"write_up", has_write_up(example) ? text_in(example.known_fault.write_up) : ""},
                      {"write_up_path", printable_line(example.known_fault.write_up)},
                      {"name", printable_line(example.name)},
                      {"outcome", outcome_of(example)},
                      {"message", clipped(example.verdict.message, max_example_bytes)},
                      {"picture", picture_of(example.verdict)},
                      {"bundle", bundle_of(example)},
                      {"can_be_bundled", has_failed(example) && has_shader(example) && part.device != nullptr},
                      {"steps", nlohmann::json::array()}};
  for (const Fault::Share& share : fault.shares) json["shares"].push_back(share_of(share));
  for (const auto& [name, command] : next_steps(*options_, part.device, example))
    json["steps"].push_back({{"name", name}, {"command", command}});
  return json;
}

}  // namespace coopcheck
