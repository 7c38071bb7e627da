#pragma once

#include "framework/model/run.hpp"

// Each returns the exit code, or throws UsageError.
namespace coopcheck {

int devices_command(const RunOptions& options, bool as_json);
// With `is_long`, each name is followed by its rules, or by what the device lacks.
int list_command(const RunOptions& options, bool is_long);
int rules_command(bool as_json);
int run_command(RunOptions options);
// Times each tier on each device with the drivers' caches off, and prints the figures as Markdown tables.
int benchmark_command(RunOptions options, const std::vector<Tier>& tiers);
int replay_command(RunOptions options);
// Prints a case, and writes its bundle unless `options.out` is empty.
int show_command(const RunOptions& options, const std::string& name);
int export_command(const RunOptions& options);
// Lets GoogleTest take its own options out of the arguments, and gives the rest.
std::vector<std::string> take_gtest_options(int argc, char** argv);
// Every case as a GoogleTest test.
int gtest_command(RunOptions options);

}  // namespace coopcheck
