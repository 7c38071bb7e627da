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

std::string run_file_to_json(const RunFile& file);
RunFile read_run_file(const std::filesystem::path& path);

}  // namespace coopcheck
