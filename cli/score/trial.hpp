#pragma once

#include "cli/score/scoreboard.hpp"
#include "framework/runner/runner.hpp"

// A trial is a run on the reference driver, whose options plant a fault or a variation.
namespace coopcheck {

// The cases that the options select and the device can run.
struct Suite {
  Target target;
  std::vector<Case> cases;
  std::map<std::shared_ptr<const Pipeline>, Module> modules;  // Those that trials need not compile again.
};

// Clears the variables that alter the reference driver, since each trial sets its own.
void forget_planted_faults();

Target reference_target(const RunOptions& options);
Suite suite_of(Target target, const RunOptions& options);

// Writes its reports to the options' folder. With --fail-fast, it stops at the first catch. Any thread may call it.
TrialResult run_trial(const RunOptions& options, const Suite& suite, const std::vector<Batch>& batches);

}  // namespace coopcheck
