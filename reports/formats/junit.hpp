#pragma once

#include <span>
#include <string>

#include "reports/device_results.hpp"

namespace coopcheck {

// GitLab refuses a larger file.
inline constexpr size_t max_junit_bytes = 30'000'000;

// One test suite for each device. It has a failure or an error exactly when the run's exit code is 1 or 2. To stay
// within `max_bytes`, one test case may stand for those of a family that ended alike, expected ones first.
std::string junit_of(const RunRecord& record, std::span<const DeviceResults> devices,
                     size_t max_bytes = max_junit_bytes);

}  // namespace coopcheck
