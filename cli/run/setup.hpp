#pragma once

#include <map>

#include "cli/run/expectation.hpp"
#include "framework/model/run.hpp"
#include "framework/runner/targets.hpp"
#include "reports/baseline.hpp"

// What the commands do with their options before any case runs.
namespace coopcheck {

// Resolves --device, and prints any notes on standard error.
std::vector<Target> chosen_targets(const RunOptions& options);

// The parts of [DEVICE=]FILE.
std::pair<std::string, std::string> device_and_file(const std::string& argument);

std::vector<Expectation> chosen_expectations(const RunOptions& options);

// Each target's baseline, by slug. The bundled lavapipe has its own unless another is given.
std::map<std::string, Baseline> chosen_baselines(const RunOptions& options, const std::vector<Target>& targets);

}  // namespace coopcheck
