#pragma once

#include <future>
#include <map>

#include "framework/model/family.hpp"
#include "framework/model/run.hpp"
#include "framework/runner/targets.hpp"

namespace coopcheck {

// Leaves bundles for a run's unexpected failures, up to a cap. A case's module and data depend only on its name and
// the seed, so it makes them again here, and has them even for a case that killed its worker.
class Bundler {
 public:
  explicit Bundler(const RunOptions& options) : options_(&options) {}

  // Sets the result's `bundle` if it gets one. `changes` is what the dispatch wrote, if it came back (changes.hpp).
  void offer(const Target& target, const Case& test, Result& result, std::string changes);
  // Counts a result from before --resume towards the cap.
  void recall(const Case& test, const Result& result);
  // Waits until all are written, and gives a line for the summary, or none.
  std::optional<std::string> finish();

 private:
  const RunOptions* options_;
  std::map<std::pair<std::string, const Family*>, size_t> by_family_;
  size_t bundled_ = 0;
  size_t omitted_ = 0;
  // On other threads, since the supervisor must not be kept from its workers' clocks.
  std::vector<std::future<void>> writes_;
};

}  // namespace coopcheck
