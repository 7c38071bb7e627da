#pragma once

#include "framework/model/run.hpp"
#include "framework/select/selection.hpp"

// How work is spread over time and over processes. No result depends on it.
namespace coopcheck {

// The slowest families come first and the slow ones next, so that the run does not end waiting for one pipeline.
// Otherwise the order is shuffled, so that the threads do not all wait for one logical device, nor all compile its
// largest shaders at once.
std::vector<Batch> in_running_order(std::vector<Batch> batches);

// The agents that share a run's jobs.
struct AgentPool {
  uint32_t processes = 1;
  uint32_t threads = 1;          // Of each.
  bool has_extra_agent = false;  // One more agent, in which families that stall a driver hold up only each other.

  bool operator==(const AgentPool&) const = default;
};

AgentPool pool_for(const Identity& device, const RunOptions& options, size_t batches);

// Where a job runs its cases.
struct AgentThread {
  uint32_t agent = 0;
  uint32_t thread = 1;

  auto operator<=>(const AgentThread&) const = default;
};

AgentThread thread_for(const AgentPool& pool, uint32_t job);
AgentThread thread_for(const AgentPool& pool, uint32_t job, const Case& test);

}  // namespace coopcheck
