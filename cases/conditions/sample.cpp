// Chooses the lists of sites for each tier.
#include "cases/conditions/lists.hpp"
#include "cases/support/sampler.hpp"
#include "cases/support/shapes.hpp"
#include "framework/model/cover.hpp"

namespace coopcheck {
namespace {

// An instruction and some conditions, as a number with a digit for each aspect. A digit of 0 sets no condition.
using Combination = uint64_t;
enum Aspect : uint8_t { type, use, scope, layout, memory, number, operand, flow, instruction };
constexpr uint32_t opcodes = opcode::f_div - opcode::f_to_u + 1;
constexpr uint32_t actions = static_cast<uint32_t>(Action::reduce) + 1;
constexpr uint32_t instructions = opcodes + actions + 2;

// What each digit counts, and then the number of combinations.
constexpr auto places = [] {
  constexpr std::array<uint32_t, 9> values{all_components.size(), 3, 2,          2,           3,
                                           number_source_count,   4, flow_count, instructions};
  std::array<Combination, values.size() + 1> all{1};
  for (size_t i = 0; i < values.size(); ++i) all.at(i + 1) = all.at(i) * (values.at(i) + 1);
  return all;
}();

template <class Value>
Combination digit(Aspect aspect, Value value) {
  return (static_cast<Combination>(value) + 1) * places.at(aspect);
}

Combination scope_digit(Scope value) { return digit(scope, value == Scope::workgroup); }

Combination instruction_of(const SiteList& list, const TestSite& site) {
  if (list.operand.use != list.result.use)
    return digit(instruction, opcodes + actions + (site.opcode == opcode::transpose ? 1 : 0));
  return digit(instruction,
               site.opcode != 0 ? site.opcode - opcode::f_to_u : opcodes + static_cast<uint32_t>(site.action));
}

// Those of one aspect stand together.
using Digits = std::vector<std::pair<Aspect, Combination>>;

Digits conditions_of(const SiteList& list, const TestSite& site) {
  Digits conditions{{scope, scope_digit(list.result.scope)}};
  const auto add = [&](Aspect aspect, auto value) { add_distinct(conditions, {aspect, digit(aspect, value)}); };
  add(flow, site.flow);
  add(type, list.result.component);
  if (site.action == Action::multiply && list.product) {
    for (const Component each : {list.product->a, list.product->b, list.product->c}) add(type, each);
  } else {
    add(use, list.result.use);
  }
  for (const MatrixSource each : site.operands) add(operand, each);
  for (const NumberSource each : site.numbers) add(number, each);
  if (site.memory) add(memory, *site.memory);
  if (site.layout) add(layout, *site.layout);
  return conditions;
}

// Fewer conditions are shown along with these.
void combine(Combination start, const Digits& conditions, size_t first, size_t count, std::vector<Combination>& all) {
  for (size_t i = first; i < conditions.size(); ++i) {
    if (first > 0 && conditions[i].first == conditions[first - 1].first) continue;
    if (count == 1) {
      all.push_back(start + conditions[i].second);
    } else {
      combine(start + conditions[i].second, conditions, i + 1, count - 1, all);
    }
  }
}

// Whether the quick tier of the instruction's own family has it on every listed type and use.
bool has_plain_cases(const Capabilities& device, const SiteList& list, const TestSite& site) {
  const Component component = list.result.component;
  if (site.action == Action::reduce) return has_arithmetic(component) && is_float(component);
  if (site.action == Action::per_element) return has_arithmetic(component);
  if (site.action == Action::load_tensor || site.action == Action::store_tensor) return false;
  // khr.arithmetic does not pair its operations with types there.
  if (device.identity.is_software() && (site.opcode != 0 || site.action == Action::scale)) return false;
  return list.operand == list.result && (site.opcode != opcode::s_div || is_signed_integer(component));
}

// `seen` is all false, before and after.
std::vector<Combination> combinations_of(const Capabilities& device, const SiteList& list, size_t count,
                                         std::vector<bool>& seen) {
  std::vector<Combination> all;
  for (const TestSite& site : list.sites) {
    combine(instruction_of(list, site), conditions_of(list, site), 0, count, all);
    if (count != 2 || !has_plain_cases(device, list, site)) continue;
    const Combination typed = instruction_of(list, site) + digit(type, list.result.component);
    std::erase(all, typed + digit(use, list.result.use));
    std::erase(all, typed + scope_digit(Scope::subgroup));
  }
  std::vector<Combination> distinct;
  distinct.reserve(all.size());
  for (const Combination each : all) {
    if (!seen[each]) distinct.push_back(each);
    seen[each] = true;
  }
  for (const Combination each : distinct) seen[each] = false;
  return distinct;
}

// Roughly how long it takes to compile, in sites of arithmetic.
double cost_of(const SiteList& list) {
  const size_t weight = list.sites.front().action == Action::multiply ? 8 : uses_memory(list) ? 4 : 1;
  return static_cast<double>((list.product ? 35 : 15) + (weight * list.sites.size()));
}

// A tier takes lists until it shows every combination of `conditions`. Lists that show many with one condition more
// are the cheapest way to catch mutants, so it takes those too, up to a price for each combination.
struct Goal {
  Tier tier;
  size_t conditions;
  double price;
};
constexpr std::array goals{Goal{Tier::quick, 2, 0.35}, Goal{Tier::full, 3, 0.7}};

std::vector<Tier> tiers_of(const Capabilities& device, const std::vector<SiteList>& lists, Tier asked) {
  std::vector<bool> seen(places.back());
  std::map<size_t, std::vector<Offer>> by_conditions;
  const auto offers = [&](size_t conditions) -> const std::vector<Offer>& {
    std::vector<Offer>& all = by_conditions[conditions];
    for (size_t i = all.size(); i < lists.size(); ++i)
      all.push_back({combinations_of(device, lists[i], conditions, seen), cost_of(lists[i])});
    return all;
  };
  std::vector<bool> taken(lists.size());
  std::vector<Tier> tiers(lists.size(), Tier::none);
  for (const Goal& goal : goals) {
    if (goal.tier > asked) break;
    take_offers(offers(goal.conditions + 1), goal.price, taken);
    take_offers(offers(goal.conditions), any_price, taken);
    for (size_t i = 0; i < lists.size(); ++i) {
      if (taken[i]) tiers[i] = std::min(tiers[i], goal.tier);
    }
  }
  return tiers;
}

}  // namespace

void add_condition_cases(const Capabilities& device, const Cases& cases, Extension extension) {
  SiteLists candidates(device, cases);
  add_listed(candidates, device);
  if (can_use_nv2_instructions(device, cases)) {
    add_nv2(candidates, device);
  } else if (extension == Extension::nv2) {
    return;
  }
  const std::vector<SiteList> lists = candidates.take();
  const std::vector<Tier> tiers =
      cases.sought() == nullptr ? tiers_of(device, lists, cases.asked()) : std::vector(lists.size(), Tier::none);
  for (size_t i = 0; i < lists.size(); ++i) {
    const SiteList& list = lists[i];
    if (list.features.empty() != (extension == Extension::khr) || !sampled(cases, tiers[i] != Tier::none)) continue;
    const Cases named = cases.with({{"type", list.operand},
                                    {"product", list.product ? name_of(*list.product) : "no_product"},
                                    {"sites", list.name}});
    if (!named.wanted()) continue;
    named.add(
        {}, sites_pipeline(device, list),
        [list, is_lean = cases.is_lean()](Random& random) { return sites_dispatch(list, is_lean, random); }, tiers[i]);
  }
}

}  // namespace coopcheck
