#include "cli/run/expectation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "framework/files/text.hpp"
#include "reports/analysis/lost_support.hpp"

namespace coopcheck {
namespace {

// A file cannot hold a driver's invalid UTF-8, so compare what a file would hold.
Capabilities as_saved(const Target& target) {
  return capabilities_from_json(capabilities_to_json(target.capabilities), target.slug);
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
