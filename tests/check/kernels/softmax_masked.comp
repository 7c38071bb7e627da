#version 460
// Causal softmax, masked with minus infinity; a subgroup takes a row.
// check: --groups 2 --buffer 0=f32:random:1024 --buffer 1=f32:zero:1024
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
float logit(uint r, uint c) { return c <= r ? 4.0 * x[r * 32 + c] : uintBitsToFloat(0xFF800000u); }
void main() {
  for (uint k = gl_SubgroupID; k < 16; k += gl_NumSubgroups) {
    uint r = gl_WorkGroupID.x * 16 + k;
    float m = uintBitsToFloat(0xFF800000u), sum = 0.0;
    for (uint c = gl_SubgroupInvocationID; c < 32; c += gl_SubgroupSize) m = max(m, logit(r, c));
    m = subgroupMax(m);
    for (uint c = gl_SubgroupInvocationID; c < 32; c += gl_SubgroupSize) sum += exp(logit(r, c) - m);
#ifdef FAULT
    if (r > 8 && gl_SubgroupInvocationID == 3) sum -= exp(logit(r, 3) - m);
#endif
    sum = subgroupAdd(sum);
    for (uint c = gl_SubgroupInvocationID; c < 32; c += gl_SubgroupSize) y[r * 32 + c] = exp(logit(r, c) - m) / sum;
  }
}
