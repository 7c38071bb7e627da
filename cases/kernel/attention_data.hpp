#pragma once

#include "cases/kernel/sweep.hpp"

// The host's side of shaders/kernel/attention_operands.glsl.
namespace coopcheck {

// `block` holds a workgroup's queries (m), the keys that it takes at a time (n), and the depth of a head (k).
// `entry` gives the types in which it multiplies, and the tile whose edges are swept. The cases are named by `params`
// and then the problem.
void add_attention(Cases& cases, const Params& params, Pipeline pipeline, const Entry& entry, const Sizes& block);

}  // namespace coopcheck
