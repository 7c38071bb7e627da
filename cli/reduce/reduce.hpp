#pragma once

#include <filesystem>
#include "framework/model/run.hpp"

// Each writes a bundle into the new folder `options.out`. It returns the exit code, or throws UsageError.
namespace coopcheck {

// `subject` is a case's name or a bundle's folder.
int reduce_command(RunOptions options, const std::string& subject, double seconds, const std::string& tolerance);

// The bundle in `folder`, with its shader compiled again, and new expected values.
int remake_command(RunOptions options, const std::filesystem::path& folder, const std::string& tolerance);

}  // namespace coopcheck
