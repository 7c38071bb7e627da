#pragma once

#include <string>
#include <utility>
#include <vector>

#include "framework/model/family.hpp"

namespace coopcheck {

// A pipeline for a shader in SPIR-V assembly, with a workgroup of one scope instance. shaders/support/head.spvasm lists
// what it defines for each prefix and matrix type. A line of each matrix must be a whole number of 32-bit words.
// Each of `scalars` is declared too, as %u16 or the like.
Pipeline assembly_pipeline(const Capabilities& device, std::string shader,
                           const std::vector<std::pair<std::string, MatrixType>>& matrices,
                           const std::vector<Component>& scalars = {});

// Fills up the four buffers that every shader in assembly declares.
Prepare with_four_buffers(Prepare prepare);

// The opcode and result type that turn a %u32 into the integer type `to`.
std::string conversion_from_word(Component to);

// The text of an instruction's Cooperative Matrix Operands.
std::string mul_add_operands(const Entry& entry);

}  // namespace coopcheck
