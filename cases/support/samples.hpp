#pragma once

#include <algorithm>
#include <vector>

#include "framework/model/family.hpp"

// For families that show a compiler many forms of one small program. Their cases are built as plain data first, so
// that `khr` and `nv2` can share them, and so that another family can change how their pipelines are made.
namespace coopcheck {

struct Sample {
  Params params;
  Pipeline pipeline;
  Prepare prepare;
  Tier tier = Tier::quick;
};
using Samples = std::vector<Sample>;

// What the forms are tried on.
struct Subjects {
  std::vector<Entry> entries;
  std::vector<MatrixType> types;
  size_t per_form = 1;  // Forms are many, so each takes only this many of the entries or types.
};

Subjects advertised_subjects(const Capabilities& device, size_t per_form);

// `count` of `all`, or all of them. Each `form` gets its own choice, which a new entry disturbs as little as can be.
template <class T>
std::vector<T> chosen_for(const std::string& form, std::vector<T> all, size_t count) {
  std::vector<std::pair<uint64_t, size_t>> ranks;
  ranks.reserve(all.size());
  for (size_t i = 0; i < all.size(); ++i) ranks.emplace_back(Random(form + name_of(all[i]), 0).bits(), i);
  std::ranges::sort(ranks);
  std::vector<T> chosen;
  for (size_t i = 0; i < std::min(count, all.size()); ++i) chosen.push_back(all[ranks[i].second]);
  return chosen;
}

// The macro that selects a form in its shader: its name in capitals.
std::string macro_of(std::string_view form);

// Gives the workgroup `wanted` scope instances if it can have so many, else one. Returns how many it has.
uint32_t hold_instances(Pipeline& pipeline, const Capabilities& device, Scope scope, uint32_t wanted);

void add_samples(Cases& cases, const Samples& samples, FeatureSet features = {});

using MakeSamples = Samples (*)(const Capabilities&, const Subjects&);
// Adds the samples for a small multiple of each flexible entry of subgroup scope, and for each of workgroup scope.
// Large matrices are costly, so only the samples that have a parameter among `quick` may be in that tier.
void add_flexible_samples(const Capabilities& device, Cases& cases, MakeSamples make, size_t per_form,
                          const std::set<std::string_view>& quick);

}  // namespace coopcheck
