#include "framework/select/shard.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

constexpr uint32_t most_shards = 1000;

size_t cost_of_batch(const Batch& batch) { return batch.front()->unsupported.empty() ? cost_of(batch.size(), 1) : 0; }

}  // namespace

Shard shard_named(std::string_view text) {
  Shard shard;
  if (!RE2::FullMatch(text, R"((\d+)/(\d+))", &shard.index, &shard.count) || shard.index == 0 ||
      shard.index > shard.count || shard.count > most_shards) {
    throw UsageError(fmt::format("--shard is I/N, with I from 1 to N and N up to {}, not {:?}", most_shards, text));
  }
  return shard;
}

std::vector<Case> cases_of_shard(std::vector<Case> cases, Shard shard) {
  if (shard.count == 1) return cases;
  // What a pipeline costs differs a hundredfold between families, by driver. Dealing out one family after another
  // gives every shard its share of each.
  std::vector<Batch> batches = batches_of(cases);
  std::ranges::stable_sort(batches, {}, [](const Batch& batch) {
    return std::pair(family_of(batch.front()->name), SIZE_MAX - cost_of_batch(batch));
  });
  std::vector<size_t> loads(shard.count);
  std::vector<bool> is_ours(cases.size());
  for (const Batch& batch : batches) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += cost_of_batch(batch);
    for (const Case* test : batch) is_ours[test - cases.data()] = lightest - loads.begin() + 1 == shard.index;
  }
  std::vector<Case> ours;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (is_ours[i]) ours.push_back(std::move(cases[i]));
  }
  return ours;
}

}  // namespace coopcheck
