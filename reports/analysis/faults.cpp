#include "reports/analysis/faults.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "framework/files/text.hpp"
#include "reports/analysis/basic_faults.hpp"
#include "reports/analysis/common_ground.hpp"
#include "reports/analysis/folding.hpp"

namespace coopcheck {
namespace {

// Results with equal keys are one fault.
struct Key {
  bool is_known = false;
  std::string_view outcome;
  std::string_view evidence;  // What ties results of any family together.
  // These two only if there is none. Cases of one family that check different rules do different things.
  std::string_view family;
  std::string_view rule;

  auto operator<=>(const Key&) const = default;
};

Key key_of(const Result& result) {
  const Verdict& verdict = result.verdict;
  Key key{is_known_failure(result)};
  const std::string& title = result.known_fault.title;
  if (!result.comment.empty() && (key.is_known || title.empty())) return {key.is_known, "", result.comment};
  if (!title.empty()) return {key.is_known, "on record", title};
  key.outcome = outcome_of(result);
  if (verdict.status == Status::skipped) key.evidence = key.outcome;
  if (verdict.kind == FailureKind::crash) key.evidence = verdict.crash_site;
  if (verdict.kind == FailureKind::refused) key.evidence = verdict.driver_words;
  // Each case of a query checks a rule of its own.
  if (verdict.status == Status::fail && key.evidence.empty() && !has_shader(result)) key.evidence = result.name;
  if (key.evidence.empty()) key.family = result.family;
  if (key.evidence.empty() && !result.rules.empty()) key.rule = result.rules.front();
  return key;
}

struct Group {
  Key key;
  ResultList results;
  std::set<std::string> traits;  // Of a group of one family.
  std::set<std::string_view> families{key.family};
};

// One shared value, such as a type, is too often chance, unless it is all that sets both groups apart.
bool look_alike(const Group& one, const Group& other) {
  if (one.key.is_known != other.key.is_known || one.key.outcome != other.key.outcome) return false;
  if (one.families.contains(other.key.family)) return false;
  const auto shared = std::ranges::count_if(one.traits, [&](const auto& x) { return other.traits.contains(x); });
  return shared >= 2 || (shared == 1 && one.traits == other.traits);
}

std::vector<Group> groups_of(const ResultList& troubled, const DeviceResults& part) {
  std::map<Key, ResultList> by_key;
  for (const Result* result : troubled) by_key[key_of(*result)].push_back(result);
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
      like->families.insert(group.key.family);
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

void add_shares(Fault& fault, ResultList results, bool are_folded, const DeviceResults& part) {
  std::ranges::sort(results, {}, [](const Result* x) { return std::tie(x->family, x->name, x->verdict.message); });
  for (const auto family : by_family(results)) {
    std::vector<std::string> notes{common_ground(family, part)};
    if (has_failed(*family.front())) notes.push_back(control_note(family.front()->control, part));
    std::erase(notes, "");
    fault.shares.push_back(
        {family.front()->family, {family.begin(), family.end()}, fmt::to_string(fmt::join(notes, "; ")), are_folded});
  }
  std::ranges::stable_sort(fault.shares, std::greater(),
                           [](const Fault::Share& x) { return std::pair(!x.is_folded, x.results.size()); });
}

std::string title_for(const Fault& fault) {
  const Result& example = *fault.example;
  if (fault.is_on_record() && (example.comment.empty() || !fault.is_known()))
    return (example.known_fault.is_same_version ? "" : "looks like ") + example.known_fault.title;
  if (!example.comment.empty()) return std::string(split(example.comment, '\n').front());
  const size_t others = fault.shares.size() - 1;
  return fmt::format("{} in {}{}", outcome_of(example), fault.shares.front().family,
                     others == 0 ? "" : fmt::format(" and {} more {}", others, others == 1 ? "family" : "families"));
}

Fault fault_of(const ResultList& results, const DeviceResults& part) {
  Fault fault;
  add_shares(fault, results, false, part);
  const ResultList sorted = fault.results();
  const auto bundled = std::ranges::find_if(sorted, [](const Result* x) { return has_bundle(*x); });
  fault.example = bundled == sorted.end() ? sorted.front() : *bundled;
  fault.title = printable_line(title_for(fault));
  return fault;
}

Fault fault_of(const BasicFault& basic, const DeviceResults& part) {
  constexpr auto plurals = std::to_array<std::string_view>(
      {"", "loads", "stores", "fills", "components", "arithmetic", "conversions", "multiplies"});
  constexpr size_t most_named = 3;
  Fault fault = fault_of(basic.own, part);
  add_shares(fault, basic.folded, true, part);
  std::set<std::string> subjects;
  for (const Result* failure : basic.own) subjects.insert(subject_of(*failure));
  fault.title = printable_line(fmt::format(
      "{} in {} of {}", outcome_of(*fault.example), plurals.at(static_cast<size_t>(fault.example->operation)),
      subjects.size() > most_named ? counted(subjects.size(), "type") : fmt::to_string(fmt::join(subjects, ", "))));
  return fault;
}

// What stops the run itself comes first, then the queries, and then the operations from the ground up.
int height_of(const Result* result) {
  if (!names_a_case(*result) || result->verdict.status == Status::error) return -1;
  if (result->role == Role::query) return 0;
  return result->operation == BasicOperation::none ? INT8_MAX : static_cast<int>(result->operation);
}

void put_in_order(std::vector<Fault>& faults) {
  const auto rank_of = [](const Fault& fault) {
    int height = INT8_MAX;
    size_t size = 0;
    for (const Fault::Share& share : fault.shares) {
      if (!share.is_folded) height = std::min(height, height_of(share.results.front()));
      size += share.results.size();
    }
    return std::tuple(fault.is_known(), !fault.is_known() && fault.is_on_record(), height, SIZE_MAX - size);
  };
  std::ranges::stable_sort(faults, {}, rank_of);
}

void make_titles_distinct(std::vector<Fault>& faults) {
  std::map<std::string, size_t> uses;
  for (const Fault& fault : faults) ++uses[fault.title];
  for (Fault& fault : faults) {
    if (uses.at(fault.title) > 1) fault.title += ", as in " + printable_line(fault.example->name);
  }
}

}  // namespace

ResultList Fault::results() const {
  ResultList all;
  for (const Share& share : shares) all.insert(all.end(), share.results.begin(), share.results.end());
  return all;
}

std::vector<Fault> faults_of(const DeviceResults& part) {
  // Only failures that nothing else ties together are folded.
  std::map<std::pair<bool, FailureKind>, ResultList> loose;
  ResultList rest;
  for (const Result* result : part.results) {
    if (!is_unexpected(*result) && !is_known_failure(*result)) continue;
    const bool is_loose = has_failed(*result) && key_of(*result).evidence.empty();
    (is_loose ? loose[{result->expected, result->verdict.kind}] : rest).push_back(result);
  }
  std::vector<Fault> faults;
  for (auto& [kind, failures] : loose) {
    for (const BasicFault& basic : take_basic_faults(failures, part)) faults.push_back(fault_of(basic, part));
    rest.insert(rest.end(), failures.begin(), failures.end());
  }
  for (const Group& group : groups_of(rest, part)) faults.push_back(fault_of(group.results, part));
  put_in_order(faults);
  make_titles_distinct(faults);
  return faults;
}

std::vector<std::string> remarks_on(const Fault& fault) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(fault.example->comment, '\n')) lines.push_back(printable_line(line));
  lines.erase(lines.begin());
  return lines;
}

std::string size_of(const Fault& fault) {
  if (fault.example->verdict.status != Status::fail) return counted(fault.results().size(), "unexpected result");
  return counted(fault.results().size(), fault.is_known() ? "known failure" : "new failure");
}

}  // namespace coopcheck
