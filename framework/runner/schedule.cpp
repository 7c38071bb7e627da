#include "framework/runner/schedule.hpp"

#include <algorithm>
#include <tuple>

#include "framework/model/device/multiples.hpp"

namespace coopcheck {
namespace {

int turn_of(const FamilyTraits& traits) {
  if (traits.slowest) return 0;
  return traits.slow || traits.stalls ? 1 : 2;
}

}  // namespace

std::vector<Batch> in_running_order(std::vector<Batch> batches) {
  std::vector<std::tuple<int, uint64_t, size_t>> places;
  places.reserve(batches.size());
  for (size_t i = 0; i < batches.size(); ++i) {
    const Case& first = *batches[i].front();
    places.emplace_back(turn_of(first.family->traits), Random(first.name, 0).bits(), i);
  }
  std::ranges::sort(places);
  std::vector<Batch> ordered;
  ordered.reserve(batches.size());
  for (const auto& [turn, hash, index] : places) ordered.push_back(std::move(batches[index]));
  return ordered;
}

// A software driver does its work behind one queue for each device, so it needs a process for each job. A GPU's driver
// starts and compiles fastest on many threads of one process, but each thread takes memory: 15 MB in the quick tier,
// and over 100 MB for the full tier's largest shaders. These numbers keep an agent within 500 MB.
AgentPool pool_for(const Identity& device, const RunOptions& options, size_t batches) {
  const size_t jobs = std::clamp<size_t>(batches, 1, options.jobs);
  const size_t gpu_threads = options.tier == Tier::full ? 2 : 16;
  size_t processes = device.nature() == "hardware" ? ceil_divide(jobs, gpu_threads) : jobs;
  if (options.workers != 0) processes = std::min<size_t>(options.workers, jobs);
  const size_t threads = ceil_divide(jobs, processes);
  return {static_cast<uint32_t>(processes), static_cast<uint32_t>(threads), options.workers == 0 && threads > 2};
}

AgentThread thread_for(const AgentPool& pool, uint32_t job) { return {job / pool.threads, 1 + (job % pool.threads)}; }

AgentThread thread_for(const AgentPool& pool, uint32_t job, const Case& test) {
  const bool stalls = test.family != nullptr && test.family->traits.stalls;
  return stalls && pool.has_extra_agent ? AgentThread{pool.processes, 1 + job} : thread_for(pool, job);
}

}  // namespace coopcheck
