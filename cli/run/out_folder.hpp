#pragma once

#include "framework/files/output.hpp"
#include "reports/run_report.hpp"

namespace coopcheck {

// Removes what an earlier run wrote, but for what `report` goes on with: its results' bundles, and the logs. Throws
// UsageError before it removes anything if one of the new reports cannot be written.
void clear_earlier_run(const OutputFolder& out, const RunReport& report);

}  // namespace coopcheck
