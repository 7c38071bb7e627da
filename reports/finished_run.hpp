#pragma once

#include <filesystem>

#include "reports/run_report.hpp"

namespace coopcheck {

// A folder with this file holds the reports of an earlier run than the last one that was asked for.
inline constexpr const char* stale_mark = "STALE.txt";

// The record and results in a run's folder; no baselines. Throws UsageError unless it has every result of a whole run.
RunReport read_finished_run(const std::filesystem::path& folder);

}  // namespace coopcheck
