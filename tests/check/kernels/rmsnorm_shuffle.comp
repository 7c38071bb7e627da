#version 460
// RMS norm with a butterfly of shuffles; a subgroup takes a row.
// check: --groups 1 --buffer 0=f32:random:1024 --buffer 1=f32:random:128 --buffer 2=f32:zero:1024
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) readonly buffer BufGain { float gain[]; };
layout(binding = 2) writeonly buffer BufY { float y[]; };
void main() {
  for (uint r = gl_SubgroupID; r < 8; r += gl_NumSubgroups) {
    float q = 0.0;
    for (uint i = gl_SubgroupInvocationID; i < 128; i += gl_SubgroupSize) q = fma(x[r * 128 + i], x[r * 128 + i], q);
#ifdef FAULT
    if (gl_SubgroupInvocationID == 2) q -= x[r * 128 + 2] * x[r * 128 + 2];
#endif
    for (uint d = gl_SubgroupSize / 2; d > 0; d /= 2) q += subgroupShuffleXor(q, d);
    float inv = inversesqrt(q / 128.0 + 1e-6);
    for (uint i = gl_SubgroupInvocationID; i < 128; i += gl_SubgroupSize) y[r * 128 + i] = x[r * 128 + i] * inv * gain[i];
  }
}
