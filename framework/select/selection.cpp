#include "framework/select/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "framework/model/errors.hpp"
#include "framework/model/unlisted.hpp"
#include "framework/os/os.hpp"
#include "framework/os/parallel.hpp"
#include "framework/os/phases.hpp"
#include "framework/select/quick_tier.hpp"

namespace coopcheck {
namespace {

bool matches(const std::string& glob, const std::string& name) {
  return os::glob_matches(glob, name) || os::glob_matches(glob, std::string(family_of(name)));
}

// The listed names of a family that none of its cases has.
std::set<std::string_view> absent_names(const ListedNames& listed, const Family& family,
                                        const std::vector<Case>& cases) {
  std::set<std::string_view> names;
  for (auto i = listed.lower_bound(family.name); i != listed.end() && i->first.starts_with(family.name); ++i) {
    if (family_of(i->first) == family.name) names.insert(i->first);
  }
  for (const Case& each : cases) names.erase(each.name);
  return names;
}

Case lost_case(std::string_view name, const Family& family) {
  return {.name = std::string(name),
          .family = &family,
          .unsupported = "the device has no such case, even in the full tier: it lost support, or the name is wrong"};
}

}  // namespace

Selection::Selection(Tier tier, const std::vector<std::string>& filters) : tier_(tier) {
  for (const std::string& filter : filters) {
    if (filter.starts_with('!')) {
      excluded_.push_back(filter.substr(1));
    } else {
      included_.push_back({filter});
    }
  }
  if (included_.empty()) included_.push_back({"*"});
}

// Enumerating a family takes time, which a run of one case should not spend on the others.
bool Selection::may_select(const Family& family) const {
  return std::ranges::any_of(included_, [&](const Filter& filter) {
    const std::string_view literal = std::string_view(filter.glob).substr(0, filter.glob.find_first_of("*?[\\"));
    return family.name.starts_with(literal) || family_of(literal) == family.name;
  });
}

bool Selection::selects(const Case& candidate) {
  bool selected = false;
  for (Filter& filter : included_) {
    // One result stands for all of an unsupported family, so a filter that looks inside that family finds it.
    const bool stands_in = !candidate.unsupported.empty() && family_of(filter.glob) == candidate.name;
    const bool names_it = filter.glob == candidate.name || filter.glob == candidate.family->name;
    if (!stands_in && !(filter.is_literal ? names_it : matches(filter.glob, candidate.name))) continue;
    filter.matched_in_full_tier = true;
    if (tier_ == Tier::full || candidate.tier == Tier::quick || filter.glob == candidate.name) {
      filter.matched = true;
      selected = true;
    }
  }
  return selected && std::ranges::none_of(excluded_, [&](const auto& glob) { return matches(glob, candidate.name); });
}

std::vector<std::vector<Case>> Selection::enumerate_families(const Capabilities& device) const {
  std::vector<const Family*> families = all_families();
  std::erase_if(families, [&](const Family* family) { return !may_select(*family); });
  std::vector<std::vector<Case>> cases(families.size());
  in_parallel(families.size(), os::usable_cores(), [&](size_t i) {
    const PhaseTimer timer(Phase::enumerate);
    cases[i] = families[i]->cases(device);
    if (tier_ == Tier::quick) narrow_quick_tier(*families[i], cases[i]);
  });
  return cases;
}

// `cases` are all of one family's.
void Selection::select_from(std::vector<Case> cases, const Capabilities& device, const ListedNames& listed,
                            std::vector<Case>& selected, std::vector<std::string>& unknown) {
  const Family& family = *cases.front().family;
  const std::set<std::string_view> absent = absent_names(listed, family, cases);
  for (Case& each : cases) {
    if (selects(each)) selected.push_back(std::move(each));
  }
  // The result of a family that is unsupported as a whole speaks for all of its names.
  if (!selected.empty() && selected.back().name == family.name) return;
  for (const std::string_view name : absent) {
    if (built_case(device, name)) continue;
    if (Case lost = lost_case(name, family); listed.find(name)->second && selects(lost)) {
      selected.push_back(std::move(lost));
    } else {
      unknown.emplace_back(name);
    }
  }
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
  std::vector<Case> selected;
  for (std::vector<Case>& cases : enumerate_families(device)) {
    select_from(std::move(cases), device, listed, selected, unknown);
  }
  for (const Filter& filter : included_) {
    std::optional<Case> built = built_case(device, filter.glob);
    if (built && std::ranges::count(selected, built->name, &Case::name) == 0 && selects(*built)) {
      selected.push_back(std::move(*built));
    }
  }
  selected_any_ = selected_any_ || !selected.empty();
  return selected;
}

void Selection::require_matches() const {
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
