#pragma once

#include "cases/kernel/sweep.hpp"

// The host's side of shaders/kernel/attention_operands.glsl.
namespace coopcheck {

// `block` holds a workgroup's queries (m), the keys that it takes at a time (n), and the depth of a head (k).
// `entry` gives the types in which it multiplies, and the tile whose edges are swept.
void add_attention(const Cases& cases, Pipeline pipeline, const Entry& entry, const Sizes& block);

}  // namespace coopcheck
