#include "cli/score/mutant_hunt.hpp"

#include <atomic>

#include "cli/score/in_process.hpp"
#include "framework/os/parallel.hpp"

namespace coopcheck {
namespace {

// For each site of a program, whether it is in the set.
using Sites = std::vector<bool>;
// Mutants that strike the same sites of a program are the same there, so one run tries them all.
using Plantings = std::map<Sites, std::vector<size_t>>;

class Hunt {
 public:
  Hunt(const Capabilities& device, size_t most_conditions, uint64_t seed)
      : device_(&device),
        most_conditions_(most_conditions),
        seed_(seed),
        score_{valid_mutants(device, most_conditions)},
        caught_(score_.valid.size()) {}

  void try_batch(const Batch& batch) {
    if (!batch.front()->pipeline || std::ranges::all_of(caught_, std::identity{})) return;
    std::vector<driver::Circumstances> sites;
    const auto program = decoded(module_for(batch.front()->pipeline, *device_), *device_, mutable_behaviour(sites));
    if (!program) return note_unsound(*batch.front());
    Plantings plantings = living_mutants_at(sites);
    for (const Case* test : batch) {
      if (!plantings.empty() && test->disputed.empty()) try_case(*test, *program, sites.size(), plantings);
    }
  }

  MutantScore finish() && {
    for (size_t i = 0; i < caught_.size(); ++i) {
      if (!caught_[i]) score_.survivors.push_back(score_.valid[i]);
    }
    return std::move(score_);
  }

 private:
  [[nodiscard]] Plantings living_mutants_at(const std::vector<driver::Circumstances>& sites) const {
    std::map<size_t, Sites> struck;
    for (size_t site = 0; site < sites.size(); ++site) {
      for_each_mutant(sites[site], most_conditions_, [&](const Mutant& mutant) {
        const auto found = std::ranges::lower_bound(score_.valid, mutant);
        const auto number = static_cast<size_t>(found - score_.valid.begin());
        if (found == score_.valid.end() || *found != mutant || caught_[number]) return;
        struck.try_emplace(number, sites.size()).first->second[site] = true;
      });
    }
    Plantings plantings;
    for (const auto& [number, where] : struck) plantings[where].push_back(number);
    return plantings;
  }

  // Takes out the plantings that the case catches.
  void try_case(const Case& test, const driver::Program& program, size_t site_count, Plantings& plantings) {
    RepeatedDispatch dispatch(test, *device_, seed_);
    if (dispatch.is_far()) return;
    Sites reached(site_count);
    const Status without = dispatch.run(program, [&](size_t site) {
      reached[site] = true;
      return false;
    });
    if (without != Status::pass) return note_unsound(test);
    std::erase_if(plantings, [&](const Plantings::value_type& planting) {
      const Sites& where = planting.first;
      const bool runs = !std::ranges::equal(where, reached, [](bool x, bool y) { return !(x && y); });
      if (!runs || dispatch.run(program, [&](size_t site) -> bool { return where[site]; }) != Status::fail)
        return false;
      for (const size_t number : planting.second) caught_[number] = true;
      return true;
    });
  }

  void note_unsound(const Case& test) {
    const std::scoped_lock lock(mutex_);
    score_.unsound.insert(test.name);
  }

  const Capabilities* device_;
  size_t most_conditions_;
  uint64_t seed_;
  MutantScore score_;
  std::vector<std::atomic<bool>> caught_;
  std::mutex mutex_;
};

}  // namespace

MutantScore hunt_mutants(const Suite& suite, size_t most_conditions, uint64_t seed, uint32_t jobs) {
  std::vector<Batch> batches = batches_of(suite.cases);
  // The order changes only how soon the hunt ends. These families catch the most.
  std::ranges::stable_partition(
      batches, [](const Batch& batch) { return batch.front()->family->name.ends_with(".conditions"); });
  Hunt hunt(suite.target.capabilities, most_conditions, seed);
  in_parallel(batches.size(), jobs, [&](size_t i) { hunt.try_batch(batches[i]); });
  return std::move(hunt).finish();
}

}  // namespace coopcheck
