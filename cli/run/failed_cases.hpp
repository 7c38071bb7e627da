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

// Takes over what decides a case's verdict, and the devices with failures unless `options` names some.
void take_settings(const FailedCases& failed, RunOptions& options, bool keeps_seed);

}  // namespace coopcheck
