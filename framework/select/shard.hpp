#pragma once

#include "framework/model/run.hpp"
#include "framework/select/selection.hpp"

namespace coopcheck {

// "I/N". Throws UsageError.
Shard shard_named(std::string_view text);

// Roughly how long some work takes, in cases.
inline size_t cost_of(size_t cases, size_t pipelines) { return cases + (50 * pipelines); }

// One shard's part of a selection, in its order. It depends on nothing but the selection, and splits no pipeline.
std::vector<Case> cases_of_shard(std::vector<Case> cases, Shard shard);

}  // namespace coopcheck
