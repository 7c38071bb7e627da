#include "framework/select/quick_tier.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <unordered_set>

namespace coopcheck {
namespace {

struct Candidate {
  std::vector<Case*> cases;
  std::vector<uint64_t> parameters;  // A hash of each that its cases share.
  std::vector<uint64_t> shows;       // Hashes of its values and pairs.
};

std::vector<uint64_t> hashes_of(const Case& test) {
  std::vector<uint64_t> hashes;
  for (const Param& param : test.params) {
    if (param.key == test.family->traits.quick_ignores) continue;
    hashes.push_back(Random(param.text, stable_hash(param.key)).bits());
  }
  return hashes;
}

std::vector<Candidate> candidates_of(std::vector<Case>& cases) {
  std::vector<Candidate> candidates;
  std::unordered_map<const Pipeline*, size_t> index_of;
  for (Case& each : cases) {
    if (each.tier != Tier::quick || !each.pipeline) continue;
    const std::vector<uint64_t> hashes = hashes_of(each);
    const auto [found, is_new] = index_of.try_emplace(each.pipeline.get(), candidates.size());
    if (is_new) candidates.push_back({.parameters = hashes});
    Candidate& candidate = candidates[found->second];
    candidate.cases.push_back(&each);
    std::erase_if(candidate.parameters, [&](uint64_t hash) { return std::ranges::count(hashes, hash) == 0; });
  }
  return candidates;
}

std::vector<uint64_t> tuples_of(const std::vector<uint64_t>& values, Coverage coverage) {
  std::vector<uint64_t> tuples = values;
  tuples.push_back(0);  // So that a family whose one pipeline has no parameters keeps it.
  for (size_t i = 0; coverage == Coverage::pairs && i < values.size(); ++i) {
    for (size_t j = 0; j < i; ++j) tuples.push_back(values[i] ^ values[j]);
  }
  return tuples;
}

void keep_covering_pipelines(std::vector<Case>& cases, Coverage coverage) {
  std::vector<Candidate> candidates = candidates_of(cases);
  // Greedy set cover. A gain can only shrink, so a stale one is recounted when it reaches the top. Ties go by a hash
  // of the name, which spreads the choice over the values.
  std::priority_queue<std::tuple<size_t, uint64_t, size_t>> by_gain;
  for (size_t i = 0; i < candidates.size(); ++i) {
    candidates[i].shows = tuples_of(candidates[i].parameters, coverage);
    by_gain.emplace(candidates[i].shows.size(), Random(candidates[i].cases.front()->name, 0).bits(), i);
  }
  std::unordered_set<uint64_t> shown;
  while (!by_gain.empty()) {
    const auto [counted, order, index] = by_gain.top();
    by_gain.pop();
    const Candidate& candidate = candidates[index];
    const auto gain =
        static_cast<size_t>(std::ranges::count_if(candidate.shows, [&](uint64_t x) { return !shown.contains(x); }));
    if (gain == 0) {
      for (Case* each : candidate.cases) each->tier = Tier::full;
    } else if (gain < counted) {
      by_gain.emplace(gain, order, index);
    } else {
      shown.insert(candidate.shows.begin(), candidate.shows.end());
    }
  }
}

}  // namespace

void narrow_quick_tier(const Family& family, std::vector<Case>& cases) {
  const FamilyTraits& rule = family.traits;
  for (Case& each : cases) {
    if (contradicts(each.params, rule.quick_only)) each.tier = Tier::full;
  }
  keep_covering_pipelines(cases, rule.quick);
  for (Case& each : cases) {
    if (!rule.witness.empty() && meets(each.params, rule.witness)) each.tier = Tier::quick;
  }
}

}  // namespace coopcheck
