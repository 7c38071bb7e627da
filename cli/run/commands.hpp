#pragma once

#include <set>

#include "framework/model/run.hpp"

// The commands that run a tier, or read the folders of such runs. Each returns the exit code, or throws UsageError.
namespace coopcheck {

int run_command(RunOptions options);
// For --rerun-failed. `given` are the flags that the user gave, which the earlier run does not override.
int rerun_failed_command(RunOptions options, const std::set<std::string>& given);
// Times each tier on each device with the drivers' caches off, and prints the figures as Markdown tables.
int benchmark_command(RunOptions options, const std::vector<Tier>& tiers);
int report_command(const std::vector<std::string>& folders, const std::string& out);
int diff_command(const std::string& old_folder, const std::string& new_folder, const std::vector<std::string>& pairs);

// Lets GoogleTest take its own options out of the arguments, and gives the rest.
std::vector<std::string> take_gtest_options(int argc, char** argv);
// Every case as a GoogleTest test.
int gtest_command(RunOptions options);

}  // namespace coopcheck
