#include "reports/analysis/faults.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "framework/files/text.hpp"
#include "reports/analysis/common_ground.hpp"

namespace coopcheck {
namespace {

// Results with equal keys are one fault.
struct Key {
  bool is_known = false;
  std::string_view outcome;
  std::string_view evidence;  // What ties results of any family together.
  std::string_view family;    // Only if there is none.

  auto operator<=>(const Key&) const = default;
};

Key key_of(const Result& result) {
  const Verdict& verdict = result.verdict;
  Key key{is_known_failure(result)};
  if (!result.comment.empty()) return {key.is_known, "", result.comment};
  key.outcome = outcome_of(result);
  if (verdict.status == Status::skipped) key.evidence = key.outcome;
  if (verdict.kind == FailureKind::crash) key.evidence = verdict.crash_site;
  if (verdict.kind == FailureKind::refused) key.evidence = verdict.driver_words;
  // Each case of a query checks a rule of its own.
  if (verdict.status == Status::fail && key.evidence.empty() && !has_shader(result)) key.evidence = result.name;
  if (key.evidence.empty()) key.family = result.family;
  return key;
}

struct Group {
  Key key;
  ResultList results;
  std::set<std::string> traits;  // Of a group of one family.
};

// One shared value, such as a type, is too often chance, unless it is all that sets both groups apart.
bool look_alike(const Group& one, const Group& other) {
  if (one.key.is_known != other.key.is_known || one.key.outcome != other.key.outcome) return false;
  const auto shared = std::ranges::count_if(one.traits, [&](const auto& x) { return other.traits.contains(x); });
  return shared >= 2 || (shared == 1 && one.traits == other.traits);
}

std::vector<Group> groups_of(const DeviceResults& part) {
  std::map<Key, ResultList> by_key;
  for (const Result* result : part.results) {
    if (is_unexpected(*result) || is_known_failure(*result)) by_key[key_of(*result)].push_back(result);
  }
  std::vector<Group> all;
  for (auto& [key, results] : by_key) {
    std::set<std::string> traits = key.family.empty() ? std::set<std::string>{} : shared_values(results, part);
    all.push_back({key, std::move(results), std::move(traits)});
  }
  std::ranges::stable_sort(all, std::greater(), [](const Group& x) { return x.results.size(); });
  std::vector<Group> merged;
  for (Group& group : all) {
    const auto like = std::ranges::find_if(merged, [&](const Group& x) { return look_alike(x, group); });
    if (like == merged.end()) {
      merged.push_back(std::move(group));
    } else {
      like->results.insert(like->results.end(), group.results.begin(), group.results.end());
    }
  }
  return merged;
}

// If a kernel fails while the same work without matrices passes, the fault lies in the matrix path.
std::string control_note(std::string_view name, const DeviceResults& part) {
  const auto control = results_of(part, name);
  const auto passed = [](const Result* x) { return x->verdict.status == Status::pass; };
  if (name.empty() || control.empty() || !std::ranges::all_of(control, passed)) return "";
  return fmt::format("{} passes, so the fault lies in the matrix path", name);
}

Fault fault_of(ResultList results, const DeviceResults& part) {
  // The first result is of the family that shows the fault most often, unless a comment or a crash tied them together.
  const auto bundled = std::ranges::find_if(results, [](const Result* x) { return has_bundle(*x); });
  Fault fault{.example = bundled == results.end() ? results.front() : *bundled};
  std::ranges::stable_sort(results, {}, &Result::family);
  for (const auto family : by_family(results)) {
    const std::string_view name = family.front()->family;
    std::vector<std::string> notes{common_ground(family, part)};
    if (family.front()->verdict.status == Status::fail) notes.push_back(control_note(family.front()->control, part));
    std::erase(notes, "");
    fault.shares.push_back({name, family.size(), fmt::to_string(fmt::join(notes, "; "))});
  }
  std::ranges::stable_sort(fault.shares, std::greater(), &Fault::Share::count);
  fault.results = std::move(results);
  return fault;
}

}  // namespace

std::vector<Fault> faults_of(const DeviceResults& part) {
  std::vector<Fault> faults;
  for (Group& group : groups_of(part)) faults.push_back(fault_of(std::move(group.results), part));
  std::ranges::stable_sort(faults, std::greater(),
                           [](const Fault& x) { return std::pair(!x.is_known(), x.results.size()); });
  return faults;
}

std::string title_of(const Fault& fault) {
  if (!fault.example->comment.empty()) return printable_line(split(fault.example->comment, '\n').front());
  const size_t others = fault.shares.size() - 1;
  return fmt::format("{} in {}{}", outcome_of(*fault.example), printable_line(fault.shares.front().family),
                     others == 0 ? "" : fmt::format(" and {} more {}", others, others == 1 ? "family" : "families"));
}

std::vector<std::string> remarks_on(const Fault& fault) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(fault.example->comment, '\n')) lines.push_back(printable_line(line));
  lines.erase(lines.begin());
  return lines;
}

std::string size_of(const Fault& fault) {
  if (fault.example->verdict.status != Status::fail) return counted(fault.results.size(), "unexpected result");
  return counted(fault.results.size(), fault.is_known() ? "known failure" : "new failure");
}

}  // namespace coopcheck
