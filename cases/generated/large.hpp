#pragma once

#include "cases/generated/program.hpp"
#include "framework/model/device/capabilities.hpp"
#include "framework/model/device/random.hpp"

namespace coopcheck::generator {

// How many products of inputs, up to `most`, one accumulator can take before its value cannot be judged.
uint32_t longest_sum(const Entry& entry, uint32_t most);

// Replaces the variables and writes main, for a program whose recipe is large and whose types and tiles are settled.
// It does not check each statement, which would take the square of the size, so the whole may be invalid.
void write_large(Program& program, const Capabilities& device, Random& random);

}  // namespace coopcheck::generator
