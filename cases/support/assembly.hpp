#pragma once

#include <string>
#include <utility>
#include <vector>

#include "framework/model/capabilities.hpp"
#include "framework/model/pipeline.hpp"

namespace coopcheck {

// A pipeline for a shader in SPIR-V assembly, with a workgroup of one scope instance. shaders/support/head.spvasm lists
// what it defines for each prefix and matrix type. A line of each matrix must be a whole number of 32-bit words.
Pipeline assembly_pipeline(const Capabilities& device, std::string shader,
                           const std::vector<std::pair<std::string, MatrixType>>& matrices);

// The text of an instruction's Cooperative Matrix Operands.
std::string mul_add_operands(const Entry& entry);

}  // namespace coopcheck
