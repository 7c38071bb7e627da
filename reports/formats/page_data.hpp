#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reports/analysis/matrix.hpp"

namespace coopcheck {

// The data of page/index.html. The template escapes all text; what is not printable is spelled out here.
nlohmann::json page_data_of(const CapabilityMatrix& matrix, const RunRecord& record,
                            std::span<const Assessment> devices);

}  // namespace coopcheck
