#version 460
// Quantizes blocks of 32 to int8, by the largest magnitude.
// check: --groups 1 --buffer 0=f32:random:2048 --buffer 1=s8:zero:2048 --buffer 2=f32:zero:64
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufQ { int8_t q[]; };
layout(binding = 2) writeonly buffer BufScale { float scale[]; };
void main() {
  uint base = gl_GlobalInvocationID.x * 32;
  float amax = 0.0;
  for (uint i = 0; i < 32; ++i) amax = max(amax, abs(x[base + i]));
  float d = amax / 127.0, inv = d != 0.0 ? 1.0 / d : 0.0;
  scale[gl_GlobalInvocationID.x] = d;
#ifdef FAULT
  inv *= 0.97;
#endif
  for (uint i = 0; i < 32; ++i) q[base + i] = int8_t(round(x[base + i] * inv));
}
