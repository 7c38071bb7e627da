#pragma once

#include "reports/device_results.hpp"

// The command lines that the reports print, for a POSIX shell.
namespace coopcheck {

// Empty for a result that no filter selects.
std::string rerun_command(const RunOptions& options, const RunDevice* device, const Result& result);

struct NextStep {
  std::string_view name;
  std::string command;
};
// `rerun`; and for a shader's failure `show`, `reduce`, and `export` of what that leaves.
std::vector<NextStep> next_steps(const RunOptions& options, const RunDevice* device, const Result& result);

}  // namespace coopcheck
