#include "reports/known/known_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "framework/files/capability_file.hpp"
#include "framework/files/text.hpp"
#include "reports/device_results.hpp"

namespace coopcheck {
namespace {

using Files = std::map<std::string, std::string_view>;

Files recorded_baselines() {
  return {
#include "baselines.inc"
  };
}

Files recorded_devices() {
  return {
#include "devices.inc"
  };
}

Files findings_pages() {
  return {
#include "findings.inc"
#include "reproducers.inc"
  };
}

// As a link spells a heading.
std::string anchor_of(std::string_view heading) {
  std::string anchor;
  for (const char c : lower_case(heading)) {
    if (c == ' ' || c == '-') anchor += '-';
    if (c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0) anchor += c;
  }
  return anchor;
}

struct Section {
  std::string page;
  std::string anchor;
  std::string text;
};

std::vector<Section> findings_sections() {
  constexpr std::string_view mark = "## ";
  std::vector<Section> sections;
  for (const auto& [page, text] : findings_pages()) {
    sections.push_back({page});
    for (const std::string_view line : split(text, '\n')) {
      if (line.starts_with(mark)) sections.push_back({page, anchor_of(line.substr(mark.size()))});
      sections.back().text.append(line).push_back('\n');
    }
  }
  std::erase_if(sections, [](const Section& section) { return section.anchor.empty(); });
  return sections;
}

// Points the links to `section` at a copy in the same text. Returns whether there are any.
bool link_within(std::string& text, const Section& section) {
  const std::string outer = fmt::format("]({}#{})", section.page, section.anchor);
  const std::string inner = fmt::format("](#{})", section.anchor);
  for (size_t at = 0; (at = text.find(outer, at)) != std::string::npos;) text.replace(at, outer.size(), inner);
  return text.find(inner) != std::string::npos;
}

}  // namespace

KnownFaults::KnownFaults(const Identity& driver) : version_(driver_of(driver)) {
  // The reference driver borrows the ids of the device that it simulates, but none of its faults.
  if (driver.simulated()) return;
  const Files devices = recorded_devices();
  for (const auto& [file, text] : recorded_baselines()) {
    const std::string device_file = std::filesystem::path(file).replace_extension(".json");
    const Identity seen = capabilities_from_json(devices.at(device_file), device_file).identity;
    if (seen.driver_id != driver.driver_id) continue;
    const std::vector<std::string_view> lines = split(text, '\n');
    sightings_.push_back({driver_of(seen), baseline_of(file, {lines.begin(), lines.end()})});
  }
  // Another version may have failed the same case for another cause.
  std::ranges::stable_partition(sightings_, [&](const Sighting& x) { return x.version == version_; });
}

KnownFault KnownFaults::behind(const Result& result) const {
  if (!has_failed(result)) return {};
  KnownFault fault;
  for (const auto& [version, baseline] : sightings_) {
    Result judged{.name = result.name, .verdict = failure(result.verdict.kind, "")};
    apply_baseline(baseline, judged);
    const std::string_view title = split(judged.comment, '\n').front();
    if (!judged.expected || title.empty() || (!fault.title.empty() && title != fault.title)) continue;
    fault.title = title;
    add_distinct(fault.versions, version);
    fault.is_same_version = fault.is_same_version || version == version_;
  }
  return fault;
}

std::string write_up_of(const std::string& title) {
  std::vector<Section> left = findings_sections();
  std::string text;
  for (auto next = std::ranges::find(left, anchor_of(title), &Section::anchor); next != left.end();) {
    const Section taken = *next;
    left.erase(next);
    text.append(trimmed(taken.text)).append("\n\n");
    next = std::ranges::find_if(left, [&](const Section& section) { return link_within(text, section); });
  }
  return text;
}

std::string write_up_path(const std::string& title) {
  return fmt::format("{}/{}.md", write_up_folder, anchor_of(title));
}

}  // namespace coopcheck
