#include "cases/kernel/staging.hpp"

#include <fmt/format.h>

#include <bit>

#include "cases/kernel/operands.hpp"
#include "cases/support/pipelines.hpp"

namespace coopcheck {
namespace {

// How far K advances between barriers: 32, in whole tiles.
uint32_t depth_of(const Entry& entry) { return tiles_in(32, entry.k) * entry.k; }

bool can_stage(const Entry& entry) {
  return multiplies_f16(entry) && entry.scope == Scope::subgroup && lines_may_abut(entry.a_type(), Layout::row_major) &&
         lines_may_abut(entry.result_type(), Layout::row_major);
}

bool fits(const Capabilities& device, const Staging& staging) {
  const uint32_t operands = (staging.tokens() + staging.rows()) * depth_of(staging.entry) * bytes_of(Component::f16);
  const uint32_t results = staging.tokens() * staging.rows() * bytes_of(staging.entry.result);
  return operands + results <= shared_memory_for(device, Scope::subgroup);
}

}  // namespace

std::string name_of(const Staging& staging) { return fmt::format("tile{}x{}", staging.tokens(), staging.rows()); }

std::vector<Staging> stagings(const Capabilities& device, uint32_t side) {
  std::vector<Staging> list;
  for (const Entry& entry : distinct_entries(device)) {
    if (!can_stage(entry)) continue;
    Staging staging{entry, std::clamp(std::bit_floor(max_subgroups(device)), 1U, side), side};
    while (!fits(device, staging) && staging.subgroups * staging.accumulators > 1) staging.halve();
    if (fits(device, staging)) list.push_back(staging);
  }
  return list;
}

Pipeline staged_pipeline(const Capabilities& device, std::string shader, const Staging& staging) {
  Pipeline pipeline = compute_pipeline(device, std::move(shader), staging.subgroups);
  define_entry(pipeline, staging.entry);
  pipeline.define("ACCUMULATORS", staging.accumulators).define("DEPTH", depth_of(staging.entry));
  return pipeline;
}

}  // namespace coopcheck
