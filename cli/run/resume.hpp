#pragma once

#include "framework/model/result.hpp"
#include "framework/model/run.hpp"

namespace coopcheck {

// The results in --out that still hold for the run that `record` plans, which also gets their times. With no run
// there, it has none. Throws UsageError if that run was another.
std::vector<Result> resumed_results(RunRecord& record);

}  // namespace coopcheck
