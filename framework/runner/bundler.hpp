#pragma once

#include <filesystem>
#include <future>
#include <map>

#include "framework/model/family.hpp"
#include "framework/model/run.hpp"
#include "framework/runner/session.hpp"

namespace coopcheck {

// The outcome must have its module, but need not come from a run.
void write_case_bundle(const std::filesystem::path& folder, const Target& target, const Case& test,
                       std::string_view rule, const RunOptions& options, const Outcome& outcome);

// Leaves bundles for a run's unexpected failures, up to a cap.
class Bundler {
 public:
  explicit Bundler(const RunOptions& options) : options_(&options) {}

  // Sets the result's `bundle` if it gets one.
  void offer(const Target& target, const Case& test, Result& result, Outcome outcome);
  // Counts a result from before --resume towards the cap.
  void recall(const Case& test, const Result& result);
  // Waits until all are written, and gives a line for the summary, or none.
  std::optional<std::string> finish();

 private:
  const RunOptions* options_;
  std::map<std::pair<std::string, const Family*>, size_t> by_family_;
  size_t bundled_ = 0;
  size_t omitted_ = 0;
  // On other threads, since every job waits while a result is recorded.
  std::vector<std::future<void>> writes_;
};

}  // namespace coopcheck
