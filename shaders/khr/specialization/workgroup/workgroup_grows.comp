#version 460
// Each subgroup writes one result. By default, there is a single invocation.
// Results: 2 1 | 3 2 | 4 3 | 5 4
// Subgroups: 2
#include "khr/specialization.glsl"

layout(local_size_x_id = 0) in;

void main() { COPY(gl_SubgroupID, I + gl_NumSubgroups - gl_SubgroupID) }
