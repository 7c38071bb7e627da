#include "reports/analysis/lost_support.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

bool answers_with(const Capabilities& device, const Properties2Query& query, const Entry& entry) {
  return std::ranges::any_of(device.properties2, [&](const Properties2Query& other) {
    return other.subgroup_size == query.subgroup_size && std::ranges::count(other.entries, entry) > 0;
  });
}

bool still_has(const Capabilities& device, const std::string& extension) {
  return device.has_extension(extension) || std::ranges::any_of(all_features(), [&](const FeatureInfo& info) {
           const bool is_its = extension == info.extension || extension == info.promoted_extension;
           return is_its && device.has_extension(extension_to_enable(info.feature, device.extensions));
         });
}

}  // namespace

bool is_multiple(const Entry& entry, Entry granule) {
  for (uint32_t Entry::* const size : {&Entry::m, &Entry::n, &Entry::k}) {
    if (granule.*size != 0 && entry.*size % granule.*size == 0) granule.*size = entry.*size;
  }
  return name_of(granule) == name_of(entry);
}

std::vector<std::string> lost_support(const Capabilities& before, const Capabilities& now) {
  std::vector<std::string> lost;
  for (const std::string& extension : before.extensions) {
    if (!still_has(now, extension)) lost.push_back("the extension " + printable_line(extension));
  }
  for (const Feature feature : before.features.without(now.features).list()) {
    lost.push_back("the feature " + describe(feature));
  }
  for (const Entry& entry : before.entries) {
    if (std::ranges::count(now.entries, entry) == 0) add_distinct(lost, "the entry " + name_of(entry));
  }
  for (const Entry& entry : before.flexible_entries) {
    if (std::ranges::none_of(now.flexible_entries, [&](const Entry& other) { return is_multiple(entry, other); })) {
      add_distinct(lost, "the multiples of " + name_of(entry));
    }
  }
  for (const Properties2Query& query : before.properties2) {
    for (const Entry& entry : query.entries) {
      if (answers_with(now, query, entry)) continue;
      add_distinct(lost, fmt::format("the entry {} for the subgroup size {}", name_of(entry), query.subgroup_size));
    }
  }
  return lost;
}

}  // namespace coopcheck
