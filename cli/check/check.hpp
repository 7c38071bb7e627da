#pragma once

#include "framework/bundle/bundle_file.hpp"
#include "framework/model/run.hpp"
#include "framework/runner/runner.hpp"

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

// Dispatches that are checked in turn, up to the first that a driver gets wrong.
struct Series {
  std::filesystem::path device_folder;  // It holds the capability file of the device that they were made for.
  std::vector<std::function<std::pair<std::string, Bundle>()>> steps;  // Each with its label.
};
int check_series(RunOptions options, const CheckOptions& check, const Series& series);

// Throws UsageError if there are options for a pipeline or its data.
void require_no_data(const CheckOptions& check);
// The full names of what --allow was given. A VUID may be given by its number.
std::vector<std::string> rules_named(const std::vector<std::string>& names);
// In a folder of its own, so that `run` and `check` can share an --out. Says where, or why there is none.
std::string leave_bundle(const Target& target, const RunOptions& options, const Paths& inputs, const Bundle& bundle,
                         const Outcome& outcome);
void print_indented(const std::string& lines);

}  // namespace coopcheck
