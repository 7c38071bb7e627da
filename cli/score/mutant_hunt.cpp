#include "cli/score/mutant_hunt.hpp"

#include <atomic>

#include "cli/score/survey.hpp"
#include "framework/os/parallel.hpp"

namespace coopcheck {
namespace {

// For each site of a program, driver::site_goes_wrong or 0.
using Sites = Bytes;
// Mutants that strike the same sites of a program are the same there, so one run tries them all.
using Plantings = std::map<Sites, std::vector<size_t>>;

// The case's dispatch with one more buffer, for the sites. `reached` gets that back, if all checks pass.
Dispatch with_sites(Dispatch dispatch, uint32_t binding, const Sites& sites, Sites& reached) {
  dispatch.buffers.insert(dispatch.buffers.begin() + binding,
                          {.name = "sites", .bytes = sites, .exempt = Exempt::range});
  for (AddressPatch& patch : dispatch.addresses) patch.buffer += patch.buffer >= binding ? 1 : 0;
  dispatch.inspect = [binding, &reached, own = dispatch.inspect](std::span<const Bytes> ranges) {
    reached = ranges[binding];
    std::vector<Bytes> others(ranges.begin(), ranges.end());
    others.erase(others.begin() + binding);
    return own ? own(others) : Verdict{};
  };
  dispatch.only_observes = true;  // Whether it can fail is what the hunt asks.
  return dispatch;
}

class Hunt {
 public:
  Hunt(const Capabilities& device, size_t most_conditions, uint64_t seed)
      : device_(&device),
        most_conditions_(most_conditions),
        seed_(seed),
        score_{valid_mutants(device, most_conditions)},
        caught_(score_.valid.size()) {}

  void try_batch(const Batch& batch, Runner& runner) {
    if (!batch.front()->pipeline || std::ranges::all_of(caught_, std::identity{})) return;
    std::vector<driver::Circumstances> sites;
    Module module = module_for(batch.front()->pipeline, *device_);
    if (!decoded(module, *device_, mutable_behaviour(sites))) return note_unsound(*batch.front());
    auto& bindings = module.info.binding_is_uniform;
    const uint32_t binding = bindings.empty() ? 0 : bindings.rbegin()->first + 1;
    bindings[binding] = false;
    runner.take_modules_from([module](const auto& /*pipeline*/) { return module; });
    Plantings plantings = living_mutants_at(sites);
    for (const Case* test : batch) {
      if (!plantings.empty() && test->disputed.empty()) try_case(*test, runner, binding, plantings);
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
        struck.try_emplace(number, sites.size()).first->second[site] = driver::site_goes_wrong;
      });
    }
    Plantings plantings;
    for (const auto& [number, where] : struck) plantings[where].push_back(number);
    return plantings;
  }

  // Takes out the plantings that the case catches.
  void try_case(Case test, Runner& runner, uint32_t binding, Plantings& plantings) {
    Random random(test.name, seed_);
    const Dispatch dispatch = test.prepare(random);
    if (dispatch.lead_mebibytes != 0) return;
    const auto run = [&](const Sites& where, Sites& reached) {
      test.prepare = [&](Random& /*random*/) { return with_sites(dispatch, binding, where, reached); };
      Verdict verdict{Status::skipped};
      runner.run_one(test, {[&](const Case&, Outcome outcome) { return verdict = std::move(outcome.verdict), true; }});
      return verdict;
    };
    Sites reached;
    if (run(Sites(plantings.begin()->first.size()), reached).status != Status::pass) return note_unsound(test);
    std::erase_if(plantings, [&](const Plantings::value_type& planting) {
      const Sites& where = planting.first;
      const bool runs = !std::ranges::equal(where, reached, [](uint8_t x, uint8_t y) { return x == 0 || y == 0; });
      if (Sites unused; !runs || run(where, unused).kind != FailureKind::mismatch) return false;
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

MutantScore hunt_mutants(const Suite& suite, size_t most_conditions, RunOptions options) {
  std::vector<Batch> batches = batches_of(suite.cases);
  // The order changes only how soon the hunt ends. These families catch the most.
  std::ranges::stable_partition(
      batches, [](const Batch& batch) { return batch.front()->family->name.ends_with(".conditions"); });
  Hunt hunt(suite.target.capabilities, most_conditions, options.seed);
  const uint32_t jobs = std::exchange(options.jobs, 1);
  options.agent.environment.emplace_back("COOPCHECK_MUTABLE=1");
  std::atomic<size_t> next = 0;
  in_parallel(jobs, jobs, [&](size_t /*job*/) {
    Runner runner(suite.target, options);
    for (size_t i = next++; i < batches.size(); i = next++) hunt.try_batch(batches[i], runner);
  });
  return std::move(hunt).finish();
}

}  // namespace coopcheck
