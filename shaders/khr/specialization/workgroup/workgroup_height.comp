#version 460
// The subgroups lie along y and z.
// Results: 4 3 2 1 | 5 4 3 2 | 6 5 4 3 | 7 6 5 4
// Constants: 1=2 2=2
// Subgroups: 4
#include "khr/specialization.glsl"

layout(local_size_x = SUBGROUP_SIZE, local_size_y_id = 1, local_size_z_id = 2) in;

void main() { COPY(gl_SubgroupID, I + gl_NumSubgroups - gl_SubgroupID) }
