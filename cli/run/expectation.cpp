#include "cli/run/expectation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

// Whether every multiple of `wanted` is one of `offered`.
bool is_as_fine(Entry offered, const Entry& wanted) {
  for (uint32_t Entry::* const size : {&Entry::m, &Entry::n, &Entry::k}) {
    if (offered.*size != 0 && wanted.*size % offered.*size == 0) offered.*size = wanted.*size;
  }
  return offered == wanted;
}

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

// A file cannot hold a driver's invalid UTF-8, so compare what a file would hold.
Capabilities as_saved(const Target& target) {
  return capabilities_from_json(capabilities_to_json(target.capabilities), target.slug);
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
    if (std::ranges::none_of(now.flexible_entries, [&](const Entry& other) { return is_as_fine(other, entry); })) {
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

// A device's slug depends on how it was chosen: the bundled lavapipe, for one, has another under `all`.
bool is_under_another_slug(const Expectation& expectation, const Target& target) {
  const Identity& then = expectation.content.advertised.identity;
  const Identity now = as_saved(target).identity;
  // The reference driver stands for a real device only if it was asked to play that very one.
  if (now.simulated() && !then.simulated()) {
    const bool plays_it = now.device_name == then.device_name || now.device_name == "Simulated " + then.device_name;
    return target.source.is_reference() && plays_it;
  }
  if (now.simulated() != then.simulated()) return false;
  const bool is_second_card = expectation.content.slug.starts_with(target.slug + '_');
  return now.simulated() || (slug_of(now.device_name) == slug_of(then.device_name) && !is_second_card);
}

std::vector<const Target*> subjects_of(const Expectation& expectation, const std::vector<Expectation>& all,
                                       const std::vector<Target>& targets) {
  if (!expectation.device.empty()) return {&target_named(targets, expectation.device)};
  const CapabilityFile& file = expectation.content;
  // A file that names no device is a floor for all of them.
  const bool is_floor = file.slug.empty() && file.advertised.identity.device_name.empty();
  std::vector<const Target*> subjects;
  for (const Target& target : targets) {
    if (target.slug == file.slug) return {&target};
    const auto claims = [&](const Expectation& other) { return other.content.slug == target.slug; };
    if (is_floor || (std::ranges::none_of(all, claims) && is_under_another_slug(expectation, target))) {
      subjects.push_back(&target);
    }
  }
  return subjects;
}

}  // namespace

std::vector<Result> unmet_expectations(const std::vector<Expectation>& expectations,
                                       const std::vector<Target>& targets) {
  std::map<std::string, std::vector<std::string>> lines;  // By slug.
  for (const Expectation& expectation : expectations) {
    const CapabilityFile& file = expectation.content;
    const std::vector<const Target*> subjects = subjects_of(expectation, expectations, targets);
    if (subjects.empty()) {
      const std::string& name = file.slug.empty() ? file.advertised.identity.device_name : file.slug;
      lines[""].push_back(fmt::format("lost support: the device {} of {} is not among this run's devices",
                                      printable_line(name), expectation.file));
    }
    for (const Target* target : subjects) {
      const std::vector<std::string> lost = lost_support(file.advertised, as_saved(*target));
      if (lost.empty() || target->listing_crash) continue;
      lines[target->slug].push_back(
          fmt::format("lost support: of {}, the device no longer has\n{}", expectation.file, fmt::join(lost, "\n")));
    }
  }
  std::vector<Result> results;
  results.reserve(lines.size());
  for (const auto& [slug, texts] : lines) {
    results.push_back({slug, "run.expect", mismatch(fmt::format("{}", fmt::join(texts, "\n"))), false});
  }
  return results;
}

}  // namespace coopcheck
