#pragma once

#include <string>
#include <vector>

// The commands that read runs' folders and load no driver. Each returns the exit code, or throws UsageError.
namespace coopcheck {

int report_command(const std::vector<std::string>& folders, const std::string& out);
int diff_command(const std::string& old_folder, const std::string& new_folder, const std::vector<std::string>& pairs);

}  // namespace coopcheck
