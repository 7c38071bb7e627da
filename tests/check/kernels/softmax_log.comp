#version 460
// Log-softmax, with subgroup sums joined in shared memory.
// check: --groups 8 --buffer 0=f32:random:512 --buffer 1=f32:zero:512
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
shared float maxes[8], sums[8];
void main() {
  float v = 5.0 * x[gl_GlobalInvocationID.x], m = subgroupMax(v);
  if (subgroupElect()) maxes[gl_SubgroupID] = m;
  barrier();
  for (uint s = 0; s < gl_NumSubgroups; ++s) m = max(m, maxes[s]);
  float e = exp(v - m);
#ifdef FAULT
  if (gl_LocalInvocationID.x % 8 == 0) e = 0.0;
#endif
  e = subgroupAdd(e);
  if (subgroupElect()) sums[gl_SubgroupID] = e;
  barrier();
  float total = 0.0;
  for (uint s = 0; s < gl_NumSubgroups; ++s) total += sums[s];
  y[gl_GlobalInvocationID.x] = v - m - log(total);
}
