#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "framework/files/output.hpp"
#include "framework/model/result.hpp"
#include "framework/model/run.hpp"
#include "reports/baseline.hpp"

namespace coopcheck {

struct RunReport {
  RunRecord record;
  std::vector<Result> results;                // In any order, each after apply_baseline.
  std::map<std::string, Baseline> baselines;  // By slug.
};

// Why the run cannot be green though it may have nothing unexpected: it selected shader cases, and none of them ran.
struct Unproven {
  int exit_code = exit_code::success;
  std::string cause;
};
Unproven unproven_in(const RunReport& report);

int exit_code_of(const RunReport& report);

// Writes every report but results.jsonl, each atomically. Throws UsageError if it cannot.
void write_reports(const RunReport& report, const OutputFolder& out);
// The same, and results.jsonl first.
void write_whole_run(const RunReport& report, const OutputFolder& out);

// For the terminal. It ends with a newline.
std::string summary_of(const RunReport& report, const std::filesystem::path& out);

}  // namespace coopcheck
