#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "framework/model/result.hpp"

namespace coopcheck {

// One `coopcheck run` of the quick tier on the reference driver, as a child process.
struct Trial {
  std::filesystem::path out;
  std::string setting;  // A variable of the driver, as NAME=VALUE, or nothing.
  std::vector<std::string> filters;
  std::string shard = "1/1";
  uint32_t jobs = 1;
  double timeout_seconds = 0;
  bool strict = false;
  bool fail_fast = false;
};

// Keeps this process's own COOPCHECK_ variables, but for the profile and the seed, from the trials.
void isolate_trials();

// Throws UsageError if the run gave no result. Any thread may call it.
std::vector<Result> run_trial(const Trial& trial);

}  // namespace coopcheck
