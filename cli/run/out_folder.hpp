#pragma once

#include "framework/model/result.hpp"
#include "framework/model/run.hpp"

// A run's --out may hold the user's files, and those of an earlier run that ended or was killed at any point.
namespace coopcheck {

// Creates it, and keeps other runs out until this process ends. Throws UsageError.
void claim_out_folder(const std::string& out);

// For before a run can fail to start: marks an earlier run in `out`, so that `report` and `diff` cannot take it for
// this one. clear_earlier_run() removes the mark.
void mark_earlier_run_stale(const std::string& out);

// Removes an earlier run's reports, and its bundles but for those of `kept`. Its run.json goes too, unless any
// result is kept, and results.jsonl stays. Throws UsageError if a report would replace a file that no run wrote.
void clear_earlier_run(const RunRecord& record, const std::vector<Result>& kept);

}  // namespace coopcheck
