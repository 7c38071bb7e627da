#version 460
// Before SPIR-V 1.6, the size is a specialized built-in, and not an execution mode.
// Results: 1 0 | 2 1 | 3 2 | 4 3
// Subgroups: 2
// Version: 5
// Quick: hardware
#include "khr/specialization.glsl"

layout(local_size_x_id = 0) in;

void main() {
  MATRIX all[(gl_WorkGroupSize.x + SUBGROUP_SIZE - 1) / SUBGROUP_SIZE];
  for (int k = 0; k < all.length(); ++k) LOAD(all[k], I + k);
  STORE(gl_SubgroupID, all[all.length() - 1 - gl_SubgroupID]);
}
