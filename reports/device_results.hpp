#pragma once

#include <span>
#include <string>
#include <vector>

#include "framework/files/tally.hpp"
#include "reports/run_report.hpp"

namespace coopcheck {

using ResultList = std::vector<const Result*>;

// One device's part of a report, which it points into.
struct DeviceResults {
  std::string slug;
  const RunDevice* device = nullptr;  // Null for results of no listed device, as when a driver crashed being listed.
  ResultList results;                 // Sorted by name.
  Tally tally;
};

// Sorted by slug. A device without results is there too.
std::vector<DeviceResults> results_by_device(const RunReport& report);

// Cuts a list that is sorted by name where the family changes.
std::vector<std::span<const Result* const>> by_family(const ResultList& results);

// Empty for a result that no filter selects.
std::string rerun_command(const RunOptions& options, const RunDevice* device, const Result& result);

// "mismatch", "crash", "error", "unexpected pass", "lost support" and so on.
std::string_view outcome_of(const Result& result);

}  // namespace coopcheck
