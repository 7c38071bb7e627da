#pragma once

#include <optional>

#include "framework/model/run.hpp"

namespace coopcheck {

struct FuzzOptions {
  std::optional<double> seconds;
  std::optional<uint64_t> count;
  std::vector<std::string> reduce;   // Case names.
  std::vector<std::string> known;    // Files.
  std::vector<std::string> recipes;  // None means all.
  uint64_t first_seed = 1000;        // Beyond those of the tiers.
  double grace_seconds = 120;
};

// Returns the exit code, or throws UsageError.
int fuzz_command(RunOptions options, const FuzzOptions& fuzz);

}  // namespace coopcheck
