#pragma once

#include <filesystem>
#include <string>

#include "framework/files/capability_file.hpp"
#include "framework/model/run.hpp"

namespace coopcheck {

// run.json
struct RunFile {
  RunRecord record;
  Tallies totals;  // By slug.

  bool operator==(const RunFile&) const = default;
};

// The part of the run's CPU time that went to coopcheck's own work: all but the driver, glslang and SPIRV-Tools.
double own_work_share(const RunRecord& record);
// The run's CPU time, as a part of what its jobs could have used in its wall time.
double busy_share(const RunRecord& record);

// The files that every run leaves, as paths from its folder.
std::vector<std::string> report_names(const RunRecord& record);

std::string run_file_to_json(const RunFile& file);
RunFile read_run_file(const std::filesystem::path& path);

}  // namespace coopcheck
