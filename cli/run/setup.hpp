#pragma once

#include <map>

#include "cli/run/expectation.hpp"
#include "framework/model/run.hpp"
#include "framework/runner/targets.hpp"
#include "reports/baseline.hpp"

// What the commands do with their options before any case runs.
namespace coopcheck {

// Unless the user names a profile, the reference driver plays the device that `options.bundle` was made for.
void play_own_device(RunOptions& options);

// Any verdict counts for more than a device that can run nothing, and a fault for more than a pass.
int worse_exit_code(int one, int other);

// Throws UsageError if anything is in it.
void require_new_folder(const std::filesystem::path& folder);

// Resolves --device, and prints any notes on standard error.
std::vector<Target> chosen_targets(const RunOptions& options);

// Without --jobs, takes the cores of the device's machine. A far one also needs memory for each.
void choose_jobs(RunOptions& options, const std::vector<Target>& targets);

// Those of this process's variables that choose the driver or plant faults in it, as NAME=VALUE.
std::vector<std::string> driver_variables();

// The parts of [DEVICE=]FILE.
std::pair<std::string, std::string> device_and_file(const std::string& argument);

std::vector<Expectation> chosen_expectations(const RunOptions& options);

// Each target's baseline, by slug. The bundled lavapipe has its own unless another is given.
std::map<std::string, Baseline> chosen_baselines(const RunOptions& options, const std::vector<Target>& targets);

}  // namespace coopcheck
