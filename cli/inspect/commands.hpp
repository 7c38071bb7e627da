#pragma once

#include "framework/model/run.hpp"

// The commands that look at a device, a case or a bundle. Each returns the exit code, or throws UsageError.
namespace coopcheck {

int devices_command(const RunOptions& options, bool as_json);
// With `is_long`, each name is followed by its rules, or by what the device lacks.
int list_command(const RunOptions& options, bool is_long);
int families_command(const RunOptions& options);
// Prints the faults that can be planted in the reference driver, or else its legal variations.
int behaviours_command(bool of_faults);
int rules_command(bool as_json);
// Prints a case, and writes its bundle into `out`, if that is given.
int show_command(const RunOptions& options, const std::string& name, const std::optional<std::string>& out);
int replay_command(RunOptions options, const std::string& folder);
int export_command(const std::string& folder, const std::string& out);

}  // namespace coopcheck
