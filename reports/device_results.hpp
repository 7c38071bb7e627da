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

ResultList those(std::span<const Result* const> results, bool (*wanted)(const Result&));

// Cuts a list that is sorted by name where the family changes.
std::vector<std::span<const Result* const>> by_family(std::span<const Result* const> results);

std::span<const Result* const> results_of(const DeviceResults& part, std::string_view family);

Tally tally_of(std::span<const Result* const> results);
// Empty if the case has no such parameter.
std::string_view parameter_of(const Result& result, std::string_view key);

inline bool has_failed(const Result& result) { return result.verdict.status == Status::fail; }
inline bool has_succeeded(const Result& result) {
  return result.verdict.status == Status::pass || result.verdict.status == Status::compiled;
}

// Whether it names a bundle that lies in the run's folder of failures. A file that was read may name anything.
bool has_bundle(const Result& result);
// The same for the write-up of its known fault.
inline constexpr std::string_view write_up_folder = "known-faults";
bool has_write_up(const Result& result);

// "known fault, seen in NVIDIA 580.178.04", or "looks like a known fault, seen in ...". It is printable.
std::string sighting_of(const KnownFault& fault);

// The file of a bundle that a link leads to.
inline constexpr std::string_view bundle_cover = "bundle.json";

// Those that the device ran with, which in a merged report may not be the report's.
RunOptions options_for(const RunOptions& options, const RunDevice* device);

// "mismatch", "crash", "error", "unexpected pass", "lost support" and so on.
std::string_view outcome_of(const Result& result);

}  // namespace coopcheck
