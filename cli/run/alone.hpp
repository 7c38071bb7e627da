#pragma once

#include "framework/runner/runner.hpp"

namespace coopcheck {

struct Mismatch {
  const Case* test;
  size_t result;  // Its place among the run's results.
};

// Runs mismatches again, one at a time, in a fresh agent on an idle device, and adds a line to the message of each that
// passes there. Returns whether any did.
bool try_alone(Runner& runner, std::vector<Mismatch> mismatches, std::vector<Result>& results, double run_seconds);

}  // namespace coopcheck
