#include "reports/diff.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/rate.hpp"
#include "reports/analysis/common_ground.hpp"
#include "reports/analysis/evidence.hpp"
#include "reports/analysis/lost_support.hpp"
#include "reports/analysis/speed.hpp"

namespace coopcheck {
namespace {

constexpr size_t max_names_per_family = 10;
constexpr size_t max_reason_bytes = 200;

// In the order shown. Those before `fix` are regressions.
enum class Change : uint8_t {
  new_failure,
  new_warning,
  lost_support,
  fix,
  dispute,
  new_support,
  slowdown,
  speedup,
  measurement,
  added,
  dropped
};

std::string_view title_of(Change change) {
  constexpr auto titles = std::to_array<std::string_view>(
      {"New failures", "New warnings", "Lost support", "Fixes", "Newly disputed", "New support", "Slowdowns",
       "Speed-ups", "Changed fingerprints", "Added cases", "Cases that were not run again"});
  return titles[static_cast<size_t>(change)];
}

bool went_wrong(const Result& result) {
  return result.verdict.status == Status::fail || result.verdict.status == Status::error;
}
bool passed(const Result& result) { return result.verdict.status == Status::pass; }
bool compiled(const Result& result) { return result.verdict.status == Status::compiled; }
bool disputed(const Result& result) { return result.verdict.status == Status::disputed; }
bool ran(const Result& result) { return has_succeeded(result) || disputed(result) || went_wrong(result); }
bool warned(const Result& result) { return passed(result) && !result.verdict.warning.empty(); }
bool is_clean(const Result& result) { return has_succeeded(result) && !warned(result); }

// Unlike outcome_of, it depends neither on a baseline nor on whether --strict made a disputed case a failure.
std::string_view ending_of(const Result& result) {
  if (warned(result)) return "warning";
  return result.verdict.kind == FailureKind::none ? name_of(result.verdict.status) : name_of(result.verdict.kind);
}

// The case's result, or else the one that says that its whole family is unsupported.
const Result* result_for(const DeviceResults& part, const Result& other) {
  const std::span<const Result* const> family = results_of(part, other.family);
  if (family.empty()) return nullptr;
  const auto found = std::ranges::lower_bound(family, other.name, {}, &Result::name);
  if (found != family.end() && (*found)->name == other.name) return *found;
  const Result* first = family.front();
  return first->verdict.status == Status::unsupported && first->name == first->family ? first : nullptr;
}

// Releases differ in which other features and extensions they ask a driver about.
Capabilities only_matrices(Capabilities device) {
  device.extensions.clear();
  for (const FeatureInfo& info : all_features()) {
    if (!is_matrix_feature(info)) device.features = device.features.without({info.feature});
  }
  return device;
}

class DeviceDiff {
 public:
  DeviceDiff(const DeviceResults& before, const DeviceResults& after, bool same_suite)
      : before_(before), after_(after) {
    if (before.device != nullptr && after.device == nullptr) {
      facts_[Change::lost_support].emplace_back("the device is gone; --pair OLD=NEW compares it with another");
    } else {
      compare_devices(same_suite);
      compare_results(same_suite);
    }
  }

  [[nodiscard]] size_t count(Change change) const {
    return (facts_.contains(change) ? facts_.at(change).size() : 0) +
           (cases_.contains(change) ? cases_.at(change).size() : 0);
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (auto change = Change::new_failure; change <= Change::dropped; change = Change(static_cast<int>(change) + 1)) {
      if (count(change) == 0) continue;
      text += fmt::format("  {} ({}):\n", title_of(change), count(change));
      if (facts_.contains(change)) {
        for (const std::string& fact : facts_.at(change)) text += fmt::format("    {}\n", printable_line(fact));
      }
      if (cases_.contains(change)) {
        for (const auto family : by_family(cases_.at(change))) text += family_text(change, family);
      }
    }
    return heading() + (text.empty() ? "  No change\n" : text);
  }

 private:
  void compare_devices(bool same_suite) {
    if (after_.device == nullptr) return;
    if (before_.device == nullptr) {
      facts_[Change::new_support].emplace_back("the device is new");
      return;
    }
    const auto comparable = [&](const Capabilities& device) { return same_suite ? device : only_matrices(device); };
    const Capabilities older = comparable(before_.device->capabilities);
    const Capabilities newer = comparable(after_.device->capabilities);
    facts_[Change::lost_support] = lost_support(older, newer);
    facts_[Change::new_support] = lost_support(newer, older);

    const Evidence old_evidence = evidence_of(*before_.device, before_.results);
    const Evidence new_evidence = evidence_of(*after_.device, after_.results);
    for (const auto& [key, value] : new_evidence.measured) {
      const auto old = old_evidence.measured.find(key);
      if (old == old_evidence.measured.end() || old->second == value) continue;
      if (const auto change = change_in(key, old->second, value))
        facts_[*change].push_back(fmt::format("{}: {} -> {}", key, old->second, value));
    }
  }

  static std::optional<Change> change_in(std::string_view key, std::string_view then, std::string_view now) {
    const std::optional<Rate> old_rate = rate_in(then);
    const std::optional<Rate> new_rate = rate_in(now);
    if (!is_rate(key) || !old_rate || !new_rate) return Change::measurement;
    if (is_slower(*new_rate, *old_rate)) return Change::slowdown;
    return is_slower(*old_rate, *new_rate) ? std::optional(Change::speedup) : std::nullopt;
  }

  void compare_results(bool same_suite) {
    // A case without a past may be blamed on a newer coopcheck, unless the driver has begun to offer more.
    const bool suite_may_have_added = !same_suite && count(Change::new_support) == 0;
    for (const Result* now : after_.results) {
      const Result* then = result_for(before_, *now);
      if (then == nullptr && ran(*now) && names_a_case(*now) && (suite_may_have_added || is_clean(*now))) {
        cases_[Change::added].push_back(now);
      } else if (const std::optional<Change> change = change_of(then, *now)) {
        cases_[*change].push_back(now);
      }
    }
    for (const Result* then : before_.results) {
      if (!ran(*then) || !names_a_case(*then)) continue;
      const Result* now = result_for(after_, *then);
      if (now != nullptr && ran(*now)) continue;
      const bool lost = now != nullptr && now->verdict.status == Status::unsupported;
      cases_[lost ? Change::lost_support : Change::dropped].push_back(then);
    }
  }

  static std::optional<Change> change_of(const Result* then, const Result& now) {
    if (!ran(now) || (then != nullptr && ending_of(*then) == ending_of(now))) return std::nullopt;
    if (went_wrong(now)) return Change::new_failure;
    if (disputed(now)) return Change::dispute;
    // What only a dispatch showed may still be there.
    if (then != nullptr && ran(*then) && compiled(now)) return Change::dropped;
    if (then != nullptr && went_wrong(*then)) return Change::fix;
    if (warned(now)) return Change::new_warning;
    if (then == nullptr) return std::nullopt;
    if (warned(*then) || disputed(*then)) return Change::fix;
    return then->verdict.status == Status::unsupported ? Change::new_support : Change::added;
  }

  [[nodiscard]] std::string heading() const {
    const auto driver = [](const DeviceResults& part) {
      return part.device == nullptr ? "none" : printable_line(driver_of(part.device->capabilities.identity));
    };
    std::string slug = after_.slug.empty() ? before_.slug : after_.slug;
    if (!before_.slug.empty() && before_.slug != slug) slug.insert(0, before_.slug + " -> ");
    const RunDevice* device = after_.device == nullptr ? before_.device : after_.device;
    if (device == nullptr) return slug.empty() ? "The run itself\n" : printable_line(slug) + '\n';
    return fmt::format("{} [{}], driver {} -> {}\n", printable_line(slug), device->capabilities.identity.nature(),
                       driver(before_), driver(after_));
  }

  [[nodiscard]] std::string family_text(Change change, std::span<const Result* const> family) const {
    const std::string common = change == Change::new_failure ? common_ground(family, after_) : "";
    std::string text = fmt::format("    {}: {}{}\n", printable_line(family.front()->family),
                                   counted(family.size(), "case"), common.empty() ? "" : "; in common: " + common);
    if (change == Change::new_support || change == Change::dropped) return text;
    const ResultList listed = change == Change::added ? those(family, [](const Result& r) { return !is_clean(r); })
                                                      : ResultList(family.begin(), family.end());
    for (const Result* result : std::span(listed).first(std::min(listed.size(), max_names_per_family))) {
      text += case_line(*result);
    }
    if (listed.size() > max_names_per_family)
      text += fmt::format("      and {} more\n", listed.size() - max_names_per_family);
    return text;
  }

  [[nodiscard]] std::string case_line(const Result& either) const {
    const Result* then = result_for(before_, either);
    const Result& now = *result_for(after_, either);
    const std::string_view why = passed(now) ? now.verdict.warning : now.verdict.message;
    return fmt::format("      {}: {}{}{}{}\n", printable_line(either.name),
                       then == nullptr ? "" : fmt::format("{} -> ", ending_of(*then)), ending_of(now),
                       why.empty() ? "" : ": ", clipped(why.substr(0, why.find('\n')), max_reason_bytes));
  }

  const DeviceResults& before_;
  const DeviceResults& after_;
  std::map<Change, std::vector<std::string>> facts_;
  std::map<Change, ResultList> cases_;
};

// A slug depends on how the device was chosen, and a name may hold the version of a compiler. Profiles share their ids.
bool is_same_device(const DeviceResults& one, const DeviceResults& other, bool by_name) {
  if (one.device == nullptr || other.device == nullptr) return false;
  const Identity& a = one.device->capabilities.identity;
  const Identity& b = other.device->capabilities.identity;
  const auto ids = [](const Identity& x) { return std::tuple(x.vendor_id, x.device_id, x.driver_id, x.simulated()); };
  return ids(a) == ids(b) && (by_name ? a.device_name == b.device_name : a.vendor_id != 0 && !a.simulated());
}

using DevicePair = std::pair<DeviceResults, DeviceResults>;

// A device without a partner has an empty one.
std::vector<DevicePair> paired(std::vector<DeviceResults> before, std::vector<DeviceResults> after,
                               const std::vector<std::string>& asked) {
  std::vector<DevicePair> pairs;
  const auto pair_where = [&](const auto& belong) {
    return std::erase_if(before, [&](const DeviceResults& old) {
      const auto now = std::ranges::find_if(after, [&](const DeviceResults& other) { return belong(old, other); });
      if (now == after.end()) return false;
      pairs.emplace_back(old, std::move(*now));
      after.erase(now);
      return true;
    });
  };
  const auto slugs_of = [](const std::vector<DeviceResults>& parts) {
    std::vector<std::string> slugs;
    for (const DeviceResults& part : parts) {
      if (part.device != nullptr) slugs.push_back(part.slug);
    }
    return slugs;
  };
  for (const std::string& pair : asked) {
    if (pair_where([&](const auto& a, const auto& b) { return a.slug + '=' + b.slug == pair; }) > 0) continue;
    throw UsageError(fmt::format("--pair {:?} must be OLD=NEW, with OLD among {} and NEW among {}", pair,
                                 slugs_of(before), slugs_of(after)));
  }
  pair_where([](const auto& a, const auto& b) { return a.slug == b.slug && is_same_device(a, b, true); });
  pair_where([](const auto& a, const auto& b) { return is_same_device(a, b, true); });
  pair_where([](const auto& a, const auto& b) { return a.slug == b.slug; });
  pair_where([](const auto& a, const auto& b) { return is_same_device(a, b, false); });
  for (DeviceResults& part : before) pairs.emplace_back(std::move(part), DeviceResults{});
  for (DeviceResults& part : after) pairs.emplace_back(DeviceResults{}, std::move(part));
  std::ranges::sort(pairs, {},
                    [](const DevicePair& x) { return x.second.slug.empty() ? x.first.slug : x.second.slug; });
  return pairs;
}

}  // namespace

Difference difference_between(const RunReport& old_run, const RunReport& new_run,
                              const std::vector<std::string>& pairs) {
  const std::vector<DevicePair> devices = paired(results_by_device(old_run), results_by_device(new_run), pairs);
  std::string text;
  const bool same_suite = old_run.record.version == new_run.record.version;
  if (!same_suite) {
    text += fmt::format("coopcheck {} -> {}\n", printable_line(old_run.record.version),
                        printable_line(new_run.record.version));
  }
  if (old_run.record.options.seed != new_run.record.options.seed) text += "The runs have different seeds.\n";
  size_t failures = 0;
  size_t warnings = 0;
  size_t losses = 0;
  size_t slowdowns = 0;
  for (const DevicePair& runs : devices) {
    const DeviceDiff diff(runs.first, runs.second, same_suite);
    text += diff.text() + '\n';
    failures += diff.count(Change::new_failure);
    warnings += diff.count(Change::new_warning);
    losses += diff.count(Change::lost_support);
    slowdowns += diff.count(Change::slowdown);
  }
  const std::string end = slowdowns == 0 ? "\n" : fmt::format("; {}\n", counted(slowdowns, "slowdown"));
  if (failures + warnings + losses == 0) return {text + "PASSED: no new failure, new warning or lost support" + end};
  return {text + fmt::format("FAILED: {}, {}, {} of lost support{}", counted(failures, "new failure"),
                             counted(warnings, "new warning"), counted(losses, "item"), end),
          true};
}

}  // namespace coopcheck
