#pragma once

#include "framework/model/run.hpp"

namespace coopcheck {

// The options of `coopcheck check`, as the user typed them.
struct CheckOptions {
  std::string path;  // A shader, or the folder of a bundle or a recording.
  std::vector<std::string> defines;
  std::vector<std::string> include_folders;
  std::string entry;
  std::vector<std::string> constants;
  std::vector<std::string> push_constants;
  std::vector<std::string> buffers;
  std::string groups;
  uint32_t subgroup_size = 0;
  std::string tolerance;
  std::vector<std::string> allowed;

  bool operator==(const CheckOptions&) const = default;
};

// Says whether the shader or the driver is at fault. Returns the exit code, or throws UsageError.
int check_command(RunOptions options, const CheckOptions& check);

}  // namespace coopcheck
