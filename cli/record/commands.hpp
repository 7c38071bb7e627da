#pragma once

#include "cli/check/check.hpp"

namespace coopcheck {

struct RecordOptions {
  std::vector<std::string> program;
  std::string each;
  std::string only;
};

// Runs the program under the recording layer, and returns its exit code.
int record_command(const RunOptions& options, const RecordOptions& record);

// For a folder that is no bundle.
int check_recording_command(const RunOptions& options, const CheckOptions& check);

}  // namespace coopcheck
