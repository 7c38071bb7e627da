#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "framework/model/rules.hpp"
#include "framework/model/tier.hpp"

namespace coopcheck {

// One of several runs that share a selection between them.
struct Shard {
  uint32_t index = 1;  // From 1.
  uint32_t count = 1;

  bool operator==(const Shard&) const = default;
};

// Where the agent runs. With none of the first three, that is this machine.
struct AgentPlace {
  std::string launch;  // A shell command.
  std::string ssh;
  std::optional<std::string> adb;        // The serial, or empty for the only device.
  std::vector<std::string> environment;  // NAME=VALUE, for the driver.

  bool operator==(const AgentPlace&) const = default;
};

// The options of `coopcheck run`. Each is a row in options.cpp.
struct RunOptions {
  std::vector<std::string> devices;
  Tier tier = Tier::quick;
  std::vector<std::string> filters;
  std::string caselist;  // A file, or empty.
  std::string out = "results";
  uint32_t jobs = 1;
  uint32_t workers = 0;  // The processes that share the jobs; 0 leaves it to the kind of device.
  double timeout_seconds = 60;
  uint64_t seed = 0;
  bool strict = false;
  bool fail_fast = false;
  bool validate = false;
  bool in_process = false;
  std::vector<std::string> baselines;  // Each is FILE or DEVICE=FILE.
  Shard shard;
  bool resume = false;
  std::vector<std::string> skips;         // Files.
  std::vector<std::string> flakes;        // Likewise.
  std::vector<std::string> expectations;  // Each is a capability file, as FILE or DEVICE=FILE.
  AgentPlace agent;
  std::vector<std::string> variables;  // NAME=VALUE: those of the user's that chose the driver or its faults.
  bool compile_only = false;
  uint32_t max_losses = 40;  // 0 is no limit.
  std::string rerun_failed;  // An earlier run's folder, or empty.
  uint32_t repeat = 1;
  bool throughput = false;
  bool accept_known_faults = false;

  bool operator==(const RunOptions&) const = default;
};

struct RunDevice {
  std::string slug;      // Its name in results and file names.
  std::string selector;  // The --device that chooses it again.
  Capabilities capabilities;
  uint64_t planned_cases = 0;  // In this shard.
  uint64_t planned_pipelines = 0;
  std::string plan_hash;   // Of the names of the whole selection, so all shards of one run have the same.
  std::string lists_hash;  // Of the content of its baseline, skips, flakes and expected capabilities.
  // These two are only in a report that merges the runs of several devices.
  std::optional<RunOptions> own_options;
  std::string own_version;
  RuleList rule_list = rule_list_for(capabilities);

  bool operator==(const RunDevice&) const = default;
};

// All that is known of a run, but for its results.
struct RunRecord {
  std::string version;
  RunOptions options;
  std::vector<RunDevice> devices;
  bool complete = true;  // False if it stopped before every planned case had a result.
  double wall_seconds = 0;
  std::map<std::string, double> phase_seconds;  // Summed over all threads of all workers.
  std::vector<std::string> notes;               // For the summary, a line each: what is amiss but fails no job.
  uint64_t peak_worker_bytes = 0;               // The most resident memory of any one worker.
  std::string date;                             // When it started, as in "2026-01-31 23:59 UTC".

  bool operator==(const RunRecord&) const = default;
};

// The exit codes of `run` and `report`.
namespace exit_code {
inline constexpr int success = 0;
inline constexpr int unexpected = 1;
inline constexpr int broken = 2;
inline constexpr int faulty_shader = 3;  // Only of `check`.
inline constexpr int nothing_ran = 77;
inline constexpr int signal_base = 128;
}  // namespace exit_code

inline const std::string& version_for(const RunRecord& record, const RunDevice& device) {
  return device.own_version.empty() ? record.version : device.own_version;
}

}  // namespace coopcheck
