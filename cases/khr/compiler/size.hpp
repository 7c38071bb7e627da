#pragma once

#include "cases/support/chain.hpp"
#include "cases/support/family.hpp"
#include "cases/support/usual_entry.hpp"

// The two halves of khr.size.
namespace coopcheck {

// One variable that holds a whole grid of accumulators.
void add_accumulator_arrays(const Capabilities& device, const Cases& cases);
// Many multiplies in a straight line, on operands of each origin.
void add_long_chains(const Capabilities& device, const Cases& cases);

}  // namespace coopcheck
