#pragma once

#include <map>

#include "cli/run/expectation.hpp"
#include "framework/files/output.hpp"
#include "framework/model/run.hpp"
#include "framework/runner/targets.hpp"
#include "reports/baseline.hpp"

// What the commands do with their options before any case runs.
namespace coopcheck {

// The options as the command line gave them, with the defaults and the user's variables. Throws UsageError.
RunOptions completed(RunOptions options, const std::string& default_device = "all");

// The files that the options name.
Paths inputs_of(const RunOptions& options);

// Unless the user names a profile, the reference driver plays the device that the bundle was made for.
void play_own_device(RunOptions& options, const std::filesystem::path& bundle);

// Has the reference driver, as the driver under test, run a shader that breaks these rules.
void allow_on_reference_driver(RunOptions& options, const std::vector<std::string>& rules);

// Any verdict counts for more than a device that can run nothing, and a fault for more than a pass.
int worse_exit_code(int one, int other);

// Resolves --device, and prints any notes on standard error.
std::vector<Target> chosen_targets(const RunOptions& options);

// Without --jobs, takes the cores of the device's machine. A far one also needs memory for each.
void choose_jobs(RunOptions& options, const std::vector<Target>& targets);

// The parts of [DEVICE=]FILE.
std::pair<std::string, std::string> device_and_file(const std::string& argument);

std::vector<Expectation> chosen_expectations(const RunOptions& options);

// Each target's baseline, by slug. The bundled lavapipe has its own unless another is given.
std::map<std::string, Baseline> chosen_baselines(const RunOptions& options, const std::vector<Target>& targets);

}  // namespace coopcheck
