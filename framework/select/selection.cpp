#include "framework/select/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/os/parallel.hpp"
#include "framework/os/phases.hpp"
#include "framework/select/tiers.hpp"

namespace coopcheck {
namespace {

bool matches(const std::string& glob, const std::string& name) {
  return os::glob_matches(glob, name) || os::glob_matches(glob, std::string(family_of(name)));
}

// The names in a sorted list that are a family's own, or like those of its cases.
Names names_within(const Family& family, const auto& list) {
  Names names;
  for (auto i = list.lower_bound(family.name); i != list.end() && i->first.starts_with(family.name); ++i) {
    if (family_of(i->first) == family.name) names.insert(names.end(), i->first);
  }
  return names;
}

// A filter that looks inside a family, and finds only cases that the draw has left out, gets those.
void take_back_if_unmatched(const std::string& glob, Tier tier, const std::vector<Tier>& before_draw,
                            std::vector<Case>& cases) {
  if (family_of(glob) != cases.front().family->name) return;
  if (std::ranges::any_of(cases, [&](const Case& each) { return each.tier <= tier && matches(glob, each.name); }))
    return;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (matches(glob, cases[i].name)) cases[i].tier = before_draw[i];
  }
}

Case lost_case(std::string_view name, const Family& family) {
  return {.name = std::string(name),
          .family = &family,
          .unsupported = "the device has no such case: it lost support, or the name is wrong"};
}

}  // namespace

Selection::Selection(Tier tier, const std::vector<std::string>& filters, const std::string& caselist) : tier_(tier) {
  take_only(read_case_list(caselist), caselist);
  for (const std::string& filter : filters) {
    if (filter.starts_with('!')) {
      excluded_.push_back(filter.substr(1));
    } else {
      included_.push_back({filter});
    }
  }
  if (included_.empty()) included_.push_back({"*"});
}

void Selection::take_only(CaseList names, std::string file) {
  caselist_ = unmatched_ = std::move(names);
  caselist_file_ = std::move(file);
}

bool Selection::asks_for_throughput() const {
  return std::ranges::any_of(included_, [](const Filter& filter) { return filter.glob.starts_with("throughput"); });
}

void Selection::add_throughput() {
  if (!asks_for_throughput()) included_.push_back({"throughput.*"});
  for (const Family* family : all_families()) {
    if (family->traits.timed && !caselist_.empty()) caselist_.emplace(family->name, 0);
  }
}

// Enumerating a family takes time, which a run of one case should not spend on the others.
bool Selection::may_select(const Family& family) const {
  if (!caselist_.empty() && names_within(family, caselist_).empty()) return false;
  if (caselist_.empty() && family.traits.timed && !asks_for_throughput()) return false;
  return std::ranges::any_of(included_, [&](const Filter& filter) {
    const std::string_view literal = std::string_view(filter.glob).substr(0, filter.glob.find_first_of("*?[\\"));
    return family.name.starts_with(literal) || family_of(literal) == family.name;
  });
}

bool Selection::selects(const Case& candidate) {
  const Family& family = *candidate.family;
  // One result stands for all of an unsupported family, so a filter or a name that looks inside that family finds it.
  const bool stands_in = !candidate.unsupported.empty() && candidate.name == family.name;
  bool in_tier = tier_ == Tier::full || candidate.tier == Tier::quick;
  if (!caselist_.empty()) {
    for (const std::string& name : stands_in ? names_within(family, unmatched_) : Names{std::string(family.name)}) {
      unmatched_.erase(name);
    }
    unmatched_.erase(candidate.name);
    if (!stands_in && !caselist_.contains(candidate.name) && !(in_tier && caselist_.contains(family.name)))
      return false;
    in_tier = true;
  }
  bool selected = false;
  for (Filter& filter : included_) {
    const bool names_it = filter.glob == candidate.name || filter.glob == family.name;
    const bool looks_inside = stands_in && family_of(filter.glob) == family.name;
    if (!looks_inside && !(filter.is_literal ? names_it : matches(filter.glob, candidate.name))) continue;
    filter.matched_in_full_tier = true;
    if (in_tier || filter.glob == candidate.name) {
      filter.matched = true;
      selected = true;
    }
  }
  return selected && std::ranges::none_of(excluded_, [&](const auto& glob) { return matches(glob, candidate.name); });
}

Selection::FamilyCases Selection::cases_of(const Family& family, const Capabilities& device,
                                           const ListedNames& listed) const {
  const PhaseTimer timer(Phase::enumerate);
  std::vector<Case> cases = family.cases(device, tier_);
  std::vector<Tier> before_draw(cases.size());
  std::ranges::transform(cases, before_draw.begin(), &Case::tier);
  draw_quick_tier(family, device, cases);
  if (tier_ == Tier::full) draw_full_tier(family, device, cases);
  for (const Filter& filter : included_) take_back_if_unmatched(filter.glob, tier_, before_draw, cases);
  std::erase_if(cases, [](const Case& each) { return each.tier == Tier::none; });

  Names absent = names_within(family, listed);
  absent.merge(names_within(family, caselist_));
  for (const Filter& filter : included_) {
    if (filter.is_literal && filter.glob != family.name && family_of(filter.glob) == family.name) {
      absent.insert(filter.glob);
    }
  }
  for (const Case& each : cases) absent.erase(each.name);
  for (Case& unsampled : family.cases_named(device, absent)) {
    if (!cases.empty() && !cases.front().unsupported.empty()) cases.clear();
    absent.erase(unsampled.name);
    unsampled.tier = Tier::full;
    cases.push_back(std::move(unsampled));
  }
  return {std::move(cases), std::move(absent)};
}

std::vector<Case> Selection::cases_for(const Capabilities& device) {
  std::vector<std::string> unknown;
  return cases_for(device, {}, unknown);
}

std::vector<Case> Selection::cases_for(const Capabilities& device, const ListedNames& listed,
                                       std::vector<std::string>& unknown) {
  for (const auto& [name, runs] : listed) {
    if (family_named(family_of(name)) == nullptr) unknown.push_back(name);
  }
  std::vector<const Family*> families = all_families();
  std::erase_if(families, [&](const Family* family) { return !may_select(*family); });
  std::vector<FamilyCases> found(families.size());
  in_parallel(families.size(), os::usable_cores(),
              [&](size_t i) { found[i] = cases_of(*families[i], device, listed); });

  std::vector<Case> selected;
  for (size_t i = 0; i < families.size(); ++i) {
    auto [cases, absent] = std::move(found[i]);
    for (Case& each : cases) {
      if (selects(each)) selected.push_back(std::move(each));
    }
    // The result of a family that is unsupported as a whole speaks for all of its names.
    if (!selected.empty() && selected.back().name == families[i]->name) continue;
    for (const std::string& name : absent) {
      const auto line = listed.find(name);
      if (line == listed.end()) continue;
      if (Case lost = lost_case(name, *families[i]); line->second && selects(lost)) {
        selected.push_back(std::move(lost));
      } else {
        unknown.push_back(name);
      }
    }
  }
  selected_any_ = selected_any_ || !selected.empty();
  return selected;
}

void Selection::require_listed_cases() const {
  std::map<size_t, std::string_view> by_line;
  std::map<const Family*, bool> was_enumerated{{nullptr, true}};
  for (const auto& [name, line] : unmatched_) {
    const auto [known, is_new] = was_enumerated.try_emplace(family_named(family_of(name)));
    if (is_new) known->second = may_select(*known->first);
    if (known->second) by_line.emplace(line, name);
  }
  if (by_line.empty()) return;
  const auto [line, name] = *by_line.begin();
  throw UsageError(
      fmt::format("{}:{}: no chosen device has the case {:.200}{}", caselist_file_, line, name,
                  by_line.size() > 1 ? ", nor those of " + counted(by_line.size() - 1, "later line") : ""));
}

void Selection::require_matches() const {
  require_listed_cases();
  for (const Filter& filter : included_) {
    if (filter.matched) continue;
    throw UsageError(fmt::format("the filter '{}' matches no case{}", filter.glob,
                                 filter.matched_in_full_tier ? " of the quick tier; add --tier full"
                                                             : "; `coopcheck list --tier full` shows the names"));
  }
  if (!selected_any_) throw UsageError("the filters exclude every case");
}

std::vector<Batch> batches_of(const std::vector<Case>& cases) {
  std::vector<Batch> batches;
  std::unordered_map<const void*, size_t> index_of;
  for (const Case& each : cases) {
    const void* const key = each.pipeline ? static_cast<const void*>(each.pipeline.get()) : each.family;
    const auto [found, is_new] = index_of.try_emplace(key, batches.size());
    if (is_new) batches.emplace_back();
    batches[found->second].push_back(&each);
  }
  return batches;
}

}  // namespace coopcheck
