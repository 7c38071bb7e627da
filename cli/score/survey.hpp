#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "framework/model/result.hpp"

namespace coopcheck {

// Which cases each fault can touch. A fault of the interpreter changes only the modules that meet its condition, and
// one of the API shows only in the cases that query the device.
struct Survey {
  std::map<std::string, std::vector<std::string>, std::less<>> cases_by_fault;
  std::set<std::string> query_cases;
  std::set<std::string> broken_cases;  // They failed, or ended as an error, before any dispatch.
  std::set<std::string> families;
  size_t cases = 0;
};

// Reads the results of a run under COOPCHECK_SURVEY.
Survey survey_from(const std::vector<Result>& results);

// Reorders cases so that the first few come from every family, and from all over each.
void spread_over_families(std::vector<std::string>& cases);

}  // namespace coopcheck
