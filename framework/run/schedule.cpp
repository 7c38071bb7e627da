#include "framework/run/schedule.hpp"

#include <algorithm>
#include <tuple>

namespace coopcheck {

std::vector<Batch> in_running_order(std::vector<Batch> batches) {
  std::vector<std::tuple<bool, uint64_t, size_t>> places;
  places.reserve(batches.size());
  for (size_t i = 0; i < batches.size(); ++i) {
    const Case& first = *batches[i].front();
    places.emplace_back(!first.family->traits.slow, Random(first.name, 0).bits(), i);
  }
  std::ranges::sort(places);
  std::vector<Batch> ordered;
  ordered.reserve(batches.size());
  for (const auto& [is_fast, hash, index] : places) ordered.push_back(std::move(batches[index]));
  return ordered;
}

// A software driver does its work behind one queue for each device, so it needs a process for each job. A GPU's driver
// starts and compiles fastest on many threads of one process. But the full tier's largest shaders take a compiler over
// 100 MB each, and that tier is long enough to pay for starting more processes.
Crew crew_for(const Identity& device, const RunOptions& options, size_t batches) {
  const auto jobs = static_cast<uint32_t>(std::clamp<size_t>(batches, 1, options.jobs));
  uint32_t processes = jobs;
  if (device.nature() == "hardware") processes = options.tier == Tier::full ? (jobs + 1) / 2 : 1;
  if (options.workers != 0) processes = std::min(options.workers, jobs);
  return {processes, (jobs + processes - 1) / processes};
}

}  // namespace coopcheck
