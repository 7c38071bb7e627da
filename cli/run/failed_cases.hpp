#pragma once

#include <map>

#include "framework/model/family.hpp"
#include "framework/model/run.hpp"
#include "framework/select/case_list.hpp"

// What --rerun-failed takes from an earlier run, which may have stopped early.
namespace coopcheck {

struct FailedCases {
  RunRecord record;
  std::string file;
  CaseList names;                          // Of all devices.
  std::map<std::string, Names> by_device;  // Every device of the run is there, by slug.
};

// The cases that turned the run red. Throws UsageError.
FailedCases failed_cases_in(const std::string& folder);

}  // namespace coopcheck
