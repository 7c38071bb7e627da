#pragma once

#include "framework/model/run.hpp"
#include "framework/select/selection.hpp"

// How work is spread over time and over processes. No result depends on it.
namespace coopcheck {

// Slow families come first, so that the run does not end waiting for one pipeline. Otherwise the order is shuffled, so
// that the threads do not all wait for one logical device, nor all compile its largest shaders
// at once.
std::vector<Batch> in_running_order(std::vector<Batch> batches);

// The agents that share a run's jobs.
struct Crew {
  uint32_t processes = 1;
  uint32_t threads = 1;  // Of each.

  bool operator==(const Crew&) const = default;
};

Crew crew_for(const Identity& device, const RunOptions& options, size_t batches);

}  // namespace coopcheck
