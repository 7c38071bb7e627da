#pragma once

#include "cli/score/trial.hpp"
#include "cli/score/valid_mutants.hpp"

namespace coopcheck {

struct MutantScore {
  std::vector<Mutant> valid;
  std::vector<Mutant> survivors;
  std::set<std::string> unsound;  // Cases that do not pass even without a mutant, and so catch none.
};

// A mutant is caught when a case passes without it, and fails with it planted at every site that meets its conditions.
MutantScore hunt_mutants(const Suite& suite, size_t most_conditions, RunOptions options);

}  // namespace coopcheck
