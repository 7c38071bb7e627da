#pragma once

#include <set>
#include <span>
#include <string>

#include "reports/device_results.hpp"

namespace coopcheck {

// What the parameters of the failures among `results`, which are of one family, share and those of the family's passes
// do not: "only col, only s8; no such case passed". Empty if nothing sets them apart.
std::string common_ground(std::span<const Result* const> results, const DeviceResults& part);
// Each value that all of those failures have, and that some pass lacks.
std::set<std::string> shared_values(std::span<const Result* const> results, const DeviceResults& part);

}  // namespace coopcheck
