#include "reports/analysis/common_ground.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

// A parameter's key, and 0 for its whole value or else the number of a field in it.
using Aspect = std::pair<std::string, size_t>;
using Values = std::map<Aspect, std::string>;

Values values_of(const Result* result) {
  Values values;
  for (const auto& [key, text] : result->params) {
    values[{key, 0}] = text;
    if (key != "entry" && key != "type" && key != "matrix") continue;
    size_t number = 0;
    for (const std::string_view field : split(text, '_')) values[{key, ++number}] = field;
  }
  return values;
}

// The values that the failures have in one aspect.
struct Trait {
  Aspect aspect;
  std::set<std::string> values;
  size_t lacking = 0;  // How many passes have none of them.

  [[nodiscard]] bool is_lacking_in(const Values& pass) const {
    const auto found = pass.find(aspect);
    return found == pass.end() || !values.contains(found->second);
  }
};

// Those that set some pass apart, the most telling first.
std::vector<Trait> traits_of(const std::vector<Values>& failures, const std::vector<Values>& passes) {
  std::vector<Trait> traits;
  for (const auto& [aspect, first] : failures.front()) {
    Trait trait{aspect};
    if (!std::ranges::all_of(failures, [&](const Values& x) { return x.contains(trait.aspect); })) continue;
    for (const Values& failure : failures) trait.values.insert(failure.at(aspect));
    trait.lacking = std::ranges::count_if(passes, [&](const Values& pass) { return trait.is_lacking_in(pass); });
    if (trait.lacking > 0) traits.push_back(std::move(trait));
  }
  // Of a value and a field of it that tell as much, the field says more.
  std::ranges::stable_sort(traits, std::greater(),
                           [](const Trait& x) { return std::pair(x.lacking, x.aspect.second > 0); });
  return traits;
}

struct Sides {
  std::vector<Values> failures;
  std::vector<Values> passes;
};

// Both are empty unless there are two failures.
Sides sides_of(std::span<const Result* const> results, const DeviceResults& part) {
  const ResultList failed = those(results, has_failed);
  if (failed.size() < 2) return {};
  const ResultList passed = those(results_of(part, failed.front()->family), has_succeeded);
  Sides sides;
  std::ranges::transform(failed, std::back_inserter(sides.failures), values_of);
  std::ranges::transform(passed, std::back_inserter(sides.passes), values_of);
  return sides;
}

}  // namespace

std::set<std::string> shared_values(std::span<const Result* const> results, const DeviceResults& part) {
  const Sides sides = sides_of(results, part);
  if (sides.passes.empty()) return {};
  std::set<std::string> values;
  for (const Trait& trait : traits_of(sides.failures, sides.passes)) {
    if (trait.values.size() == 1) values.insert(*trait.values.begin());
  }
  return values;
}

std::string common_ground(std::span<const Result* const> results, const DeviceResults& part) {
  Sides sides = sides_of(results, part);
  const std::vector<Values>& failures = sides.failures;
  std::vector<Values>& passes = sides.passes;
  if (failures.empty()) return "";
  if (passes.empty()) return "no case of the family passed";

  std::vector<std::string> named;
  const auto name = [&](const Trait& trait) {
    add_distinct(named, "only " + printable_line(fmt::format("{}", fmt::join(trait.values, " or "))));
    std::erase_if(passes, [&](const Values& pass) { return trait.is_lacking_in(pass); });
  };
  // Every shared value is named: in a sample, another may account for the same passes without being the cause.
  std::map<std::string, bool> is_whole;  // By key: whether its value is named, or its fields.
  for (const Trait& trait : traits_of(failures, passes)) {
    const bool whole = trait.aspect.second == 0;
    if (trait.values.size() == 1 && is_whole.try_emplace(trait.aspect.first, whole).first->second == whole) name(trait);
  }
  // The cause may also be a few values of one parameter. As many values as failures would only spell out the names.
  constexpr size_t most_values = 6;
  for (const Trait& trait : traits_of(failures, passes)) {
    if (trait.values.size() > std::min(most_values, failures.size() - 1) || 4 * trait.lacking < 3 * passes.size())
      continue;
    name(trait);
    break;
  }
  if (named.empty()) return "";
  const std::string rest = passes.empty() ? "no such case" : counted(passes.size(), "such case");
  return fmt::format("{}; {} passed", fmt::join(named, ", "), rest);
}

}  // namespace coopcheck
