#include "framework/select/tiers.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "framework/model/cover.hpp"

namespace coopcheck {
namespace {

// What the full tier pays for a pipeline, and again for each value or pair of values that only it shows. On a software
// device even the smallest matrix doubles the cost.
double full_price(const Capabilities& device) { return device.identity.is_software() ? 6 : 3; }

// In pipelines that load and store one small matrix. A compiler spells out the components that an invocation holds, and
// takes twice as long over bytes. The result is whole, so that a slight difference does not send every choice one way.
double cost_of(const Case& test, const Capabilities& device) {
  const double subgroup = device.limits.subgroup_size;
  double size = 0;
  for (const MatrixType& type : test.pipeline->matrices) {
    const double held = type.elements() / (type.scope == Scope::workgroup ? type.invocations : subgroup) / subgroup;
    size = std::max(size, held * std::sqrt(held) * (bytes_of(type.component) == 1 ? 2 : 1));
  }
  return std::max(std::floor(test.weight * (1 + size)), 1.0);
}

struct Candidate {
  std::vector<Case*> cases;
  std::vector<uint64_t> values;  // A hash of each parameter that its cases share.
  uint64_t hash = 0;
  double cost = 0;
};

std::vector<uint64_t> hashes_of(const Case& test, Tier tier) {
  std::vector<uint64_t> hashes;
  for (const Param& param : test.shows.empty() ? test.params : test.shows) {
    if (tier == Tier::quick && param.key == test.family->traits.quick_ignores) continue;
    hashes.push_back(Random(param.text, stable_hash(param.key)).bits());
  }
  return hashes;
}

// In an order that spreads ties over the values.
std::vector<Candidate> candidates_for(Tier tier, const Capabilities& device, std::vector<Case>& cases) {
  std::vector<Candidate> candidates;
  std::unordered_map<const Pipeline*, size_t> index_of;
  for (Case& each : cases) {
    if (each.tier > tier || !each.pipeline) continue;
    const std::vector<uint64_t> hashes = hashes_of(each, tier);
    const auto [found, is_new] = index_of.try_emplace(each.pipeline.get(), candidates.size());
    if (is_new) candidates.push_back({{}, hashes, Random(each.name, 0).bits(), cost_of(each, device)});
    Candidate& candidate = candidates[found->second];
    candidate.cases.push_back(&each);
    std::erase_if(candidate.values, [&](uint64_t hash) { return std::ranges::count(hashes, hash) == 0; });
  }
  std::ranges::sort(candidates, std::greater{}, &Candidate::hash);
  return candidates;
}

enum class Showing : uint8_t { values, pairs, pairs_and_itself };

std::vector<Offer> offers_of(const std::vector<Candidate>& candidates, Showing showing) {
  std::vector<Offer> offers;
  for (const Candidate& candidate : candidates) {
    Offer& offer = offers.emplace_back(Offer{.cost = candidate.cost});
    const auto show = [&](uint64_t hash) { offer.shows.push_back(hash); };
    // All show the family, so that one with no parameters keeps a pipeline.
    show(showing == Showing::pairs_and_itself ? candidate.hash : 0);
    for (size_t i = 0; i < candidate.values.size(); ++i) {
      show(candidate.values[i]);
      for (size_t j = 0; j < i && showing != Showing::values; ++j) show(candidate.values[i] ^ candidate.values[j]);
    }
  }
  return offers;
}

void move_unless_taken(const std::vector<Candidate>& candidates, const std::vector<bool>& taken, Tier tier) {
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (taken[i]) continue;
    for (Case* each : candidates[i].cases) each->tier = tier;
  }
}

bool is_witness(const Case& test) {
  for (std::string_view rest = test.family->traits.witnesses; !rest.empty();) {
    if (meets(test.params, take_until(rest, ' '))) return true;
  }
  return false;
}

template <class Test>
std::vector<bool> having_a_case(const std::vector<Candidate>& candidates, Test test) {
  std::vector<bool> found(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i)
    found[i] = std::ranges::any_of(candidates[i].cases, [&](const Case* each) { return test(*each); });
  return found;
}

}  // namespace

void draw_quick_tier(const Family& family, const Capabilities& device, std::vector<Case>& cases) {
  const FamilyTraits& rule = family.traits;
  for (Case& each : cases) {
    if (contradicts(each.params, rule.quick_only)) each.tier = Tier::full;
    if (is_witness(each)) each.tier = Tier::quick;
  }
  if (rule.quick == Coverage::all) return;
  const bool pairs = rule.quick == Coverage::pairs && !device.identity.is_software();
  const std::vector<Candidate> candidates = candidates_for(Tier::quick, device, cases);
  std::vector<bool> taken = having_a_case(candidates, is_witness);
  take_offers(offers_of(candidates, pairs ? Showing::pairs : Showing::values), any_price, taken);
  move_unless_taken(candidates, taken, Tier::full);
}

void draw_full_tier(const Family& family, const Capabilities& device, std::vector<Case>& cases) {
  for (Case& each : cases) {
    if (each.is_lean && each.tier != Tier::quick) each.tier = Tier::none;
  }
  if (family.traits.whole) return;
  const std::vector<Candidate> candidates = candidates_for(Tier::full, device, cases);
  std::vector<bool> taken = having_a_case(candidates, [](const Case& each) { return each.tier == Tier::quick; });
  take_offers(offers_of(candidates, Showing::pairs_and_itself), full_price(device), taken);
  take_offers(offers_of(candidates, Showing::values), any_price, taken);
  move_unless_taken(candidates, taken, Tier::none);
}

}  // namespace coopcheck
