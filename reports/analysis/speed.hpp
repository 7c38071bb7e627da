#pragma once

#include "reports/analysis/matrix.hpp"

namespace coopcheck {

// Whether a measurement is a rate, which differs a little from run to run.
bool is_rate(std::string_view key);

// A row for each entry that was timed on some device: by the type of A, and then the fastest first.
std::vector<CapabilityMatrix::Row> speed_rows(std::span<const Assessment* const> devices);

}  // namespace coopcheck
