#pragma once

#include <filesystem>

#include "reports/run_report.hpp"

namespace coopcheck {

// The record and results in a run's folder; no baselines. Throws UsageError unless it has every result of a whole run.
RunReport read_finished_run(const std::filesystem::path& folder);

}  // namespace coopcheck
