#version 460
// Shared memory has a tile for each subgroup, and the loop that fills it steps by the workgroup.
// Results: 2 1 0 | 3 2 1 | 4 3 2 | 5 4 3
// Subgroups: 3
// Quick: yes
#include "khr/specialization.glsl"

layout(local_size_x_id = 0) in;
const uint COUNT = (gl_WorkGroupSize.x + SUBGROUP_SIZE - 1) / SUBGROUP_SIZE;
shared M_T tiles[COUNT * SIZE];

void main() {
  for (uint i = gl_LocalInvocationIndex; i < COUNT * SIZE; i += gl_WorkGroupSize.x) tiles[i] = source[I * SIZE + i];
  barrier();
  FETCH(m, tiles, COUNT - 1 - gl_SubgroupID);
  STORE(gl_SubgroupID, m);
}
