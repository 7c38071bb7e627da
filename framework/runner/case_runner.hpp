#pragma once

#include <functional>

#include "framework/model/family.hpp"
#include "framework/model/run.hpp"
#include "framework/runner/open_device.hpp"

namespace coopcheck {

class ComputePipeline;
class Executor;

// Where a case is, so that a crash is charged to whoever was running.
enum class Stage : uint8_t { suite, starting_driver, creating_pipeline, dispatching, querying, destroying_pipeline };

// Runs cases in this process, one at a time, keeping the last pipeline for the next. Each thread has its own.
class CaseRunner {
 public:
  using StageListener = std::function<void(Stage)>;

  CaseRunner(OpenDevice& device, const RunOptions& options, StageListener on_stage = [](Stage) {});
  CaseRunner(const CaseRunner&) = delete;
  CaseRunner& operator=(const CaseRunner&) = delete;
  ~CaseRunner();

  // After a `device_lost` failure, nothing more can run on the device. Throws only UsageError.
  Verdict run(const Case& test);
  // After a mismatch, what its dispatch wrote (changes.hpp).
  [[nodiscard]] const std::string& changes() const { return changes_; }
  void release_pipeline();

 private:
  Verdict attempt(const Case& test);
  Verdict dispatch(const Case& test);
  void build_pipeline(const std::shared_ptr<const Pipeline>& key, const LogicalDevice& device);

  OpenDevice* device_;
  uint64_t seed_;
  bool strict_;
  std::vector<uint32_t> replayed_module_;  // It stands in for the pipeline's shader, unless it is empty.
  StageListener on_stage_;
  std::string changes_;
  std::map<const LogicalDevice*, std::unique_ptr<Executor>> executors_;
  std::shared_ptr<const Pipeline> key_;
  std::unique_ptr<ComputePipeline> pipeline_;
  std::optional<Verdict> pipeline_failure_;  // It holds for every case of `key_`.
};

}  // namespace coopcheck
