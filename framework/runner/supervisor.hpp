#pragma once

#include "framework/runner/worker_handle.hpp"

namespace coopcheck {

// Runs the batches in worker processes, so that a crash, hang or lost device fails only the case that causes it.
void run_in_workers(const Target& target, const std::vector<Batch>& batches, const RunOptions& options,
                    const ResultSink& sink);

// Runs them on this thread, for debuggers. There is no timeout, and a lost device ends the device's run.
void run_in_this_process(const Target& target, const std::vector<Batch>& batches, const RunOptions& options,
                         const ResultSink& sink);

}  // namespace coopcheck
