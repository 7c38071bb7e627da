#pragma once

#include <span>

#include "framework/files/capability_file.hpp"
#include "framework/model/run.hpp"

namespace coopcheck {

// Whether a feature is about cooperative matrices, rather than something that their shaders happen to need.
bool is_matrix_feature(const FeatureInfo& info);

// Credits each result to its family, to the entries that its name holds, and to the features that those need.
CapabilityFile capability_file_of(const RunDevice& device, std::span<const Result* const> results);

}  // namespace coopcheck
