#pragma once

#include "framework/model/run.hpp"

// Each returns the exit code, or throws UsageError.
namespace coopcheck {

int devices_command(const RunOptions& options, bool as_json);
int list_command(const RunOptions& options);
int run_command(const RunOptions& options);
// Every case as a GoogleTest test, in this process. GoogleTest reads the arguments.
int gtest_command(const RunOptions& options, int argc, char** argv);

}  // namespace coopcheck
