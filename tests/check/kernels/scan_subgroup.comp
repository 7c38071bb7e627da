#version 460
// The cumulative sum of each row, by subgroup scans.
// check: --groups 4 --buffer 0=f32:random:256 --buffer 1=f32:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
shared float totals[8];
void main() {
  uint i = gl_WorkGroupID.x * 64 + gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
  float v = x[i];
#ifdef FAULT
  if (i % 64 == 20) v = 0.0;
#endif
  v = subgroupInclusiveAdd(v);
  if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) totals[gl_SubgroupID] = v;
  barrier();
  for (uint s = 0; s < gl_SubgroupID; ++s) v += totals[s];
  y[i] = v;
}
