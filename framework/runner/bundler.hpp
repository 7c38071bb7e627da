#pragma once

#include <filesystem>
#include <future>
#include <map>

#include "framework/bundle/bundle_file.hpp"
#include "framework/model/family.hpp"
#include "framework/model/run.hpp"
#include "framework/runner/session.hpp"

namespace coopcheck {

// With no verdict yet.
Bundle bundle_of(const Target& target, const Case& test, const Spirv& module, const RunOptions& options);

// Writes bundles of one device, with the files that explain them. Any thread may use it.
class BundleWriter {
 public:
  BundleWriter(const Target& target, const RunOptions& options) : target_(&target), options_(&options) {}

  // The outcome need not come from a run.
  void write(const OutputFolder& out, const std::string& place, Bundle bundle, const Outcome& outcome);

 private:
  protocol::CompiledCode compiled_code_of(const Bundle& bundle);

  const Target* target_;
  const RunOptions* options_;
  std::mutex mutex_;
  std::optional<Session> session_;
};

// Leaves bundles for a run's unexpected failures, up to a cap.
class Bundler {
 public:
  Bundler(const OutputFolder& out, const RunOptions& options) : out_(&out), options_(&options) {}

  // Sets the result's `bundle` if it gets one.
  void offer(const Target& target, const Case& test, Result& result, Outcome outcome);
  // Counts a result from before --resume towards the cap.
  void recall(const Case& test, const Result& result);
  // Waits until all are written, and gives a line for the summary, or none.
  std::optional<std::string> finish();

 private:
  const OutputFolder* out_;
  const RunOptions* options_;
  std::map<std::pair<std::string, const Family*>, size_t> by_family_;
  size_t bundled_ = 0;
  size_t omitted_ = 0;
  std::map<const Target*, BundleWriter> writers_;
  // On other threads, since every job waits while a result is recorded.
  std::vector<std::future<void>> writes_;
};

}  // namespace coopcheck
