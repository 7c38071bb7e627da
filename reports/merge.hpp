#pragma once

#include <filesystem>
#include <span>

#include "reports/run_report.hpp"

namespace coopcheck {

struct MergedRuns {
  RunReport report;
  std::map<std::string, std::filesystem::path>
      bundles;                                   // Where each is now, by the path that its result names for now.
  std::map<std::string, std::string> write_ups;  // Their texts, by path.
};

// One run, for `out`, with the results and baselines of all `folders`: shards, other devices, or other selections of
// cases. Throws UsageError if they do not fit together. It writes nothing.
MergedRuns merge_runs(std::span<const std::filesystem::path> folders, const std::filesystem::path& out);

// Writes results.jsonl, the bundles, the write-ups and the reports.
void write_merged(MergedRuns& merged, const OutputFolder& out);

}  // namespace coopcheck
