#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace coopcheck {

// The options of `coopcheck score`.
struct ScoreOptions {
  bool sample = false;  // Stop at the first case that catches a fault, and try variations on a part of the tier.
  std::vector<std::string> only;  // Globs over the names of faults and variations.
  std::vector<std::string> filters;
  std::string out = "results/score";
  uint64_t seed = 0;
  uint32_t jobs = 1;
  double timeout_seconds = 10;

  bool mutants = false;
  std::vector<std::string> modules;  // Folders. The options below belong to these two.
  std::string device = "reference";
  std::string tier = "quick";
  uint32_t conditions = 4;  // The most that a mutant has.
};

// Plants each of the reference driver's faults and variations under the quick tier. Returns the exit code.
int score_command(const ScoreOptions& options);

// Plants every valid mutant under the tier, and prints the rates and the survivors. Returns the exit code.
int mutants_command(const ScoreOptions& options);

// Prints the idioms of other people's modules that no case of the tier holds. Returns the exit code.
int modules_command(const ScoreOptions& options);

}  // namespace coopcheck
