#pragma once

#include "framework/runner/worker_handle.hpp"

namespace coopcheck {

// One worker that stays between cases, for a caller that chooses each case by the verdict on the last.
class LoneWorker {
 public:
  LoneWorker(const Target& target, const RunOptions& options) : target_(&target), options_(&options) {}

  // As under the supervisor, a crash or a hang counts only if the case causes it in a fresh worker. Gives nothing if
  // it is told to stop first.
  std::optional<Verdict> run(const Case& test, const std::function<bool()>& wants_to_stop);

 private:
  const Target* target_;
  const RunOptions* options_;
  std::optional<WorkerHandle> worker_;
};

}  // namespace coopcheck
