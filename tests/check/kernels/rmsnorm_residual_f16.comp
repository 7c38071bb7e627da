#version 460
// Adds a residual in place, then takes the RMS norm, in f16.
// check: --groups 4 --buffer 0=f16:random:1024 --buffer 1=f16:random:1024 --buffer 2=f16:zero:1024
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { f16vec4 x[]; };
layout(binding = 1) buffer BufResidual { f16vec4 residual[]; };
layout(binding = 2) writeonly buffer BufY { f16vec4 y[]; };
shared float red[64];
void main() {
  uint t = gl_LocalInvocationID.x, i = gl_GlobalInvocationID.x;
  f16vec4 h = x[i] + residual[i];
  residual[i] = h;
  red[t] = dot(vec4(h), vec4(h));
  barrier();
#ifdef FAULT
  const uint first = 2;
#else
  const uint first = 0;
#endif
  float q = 0.0;
  for (uint k = first; k < 64; ++k) q += red[k];
  y[i] = h * float16_t(inversesqrt(q / 256.0 + 1e-6));
}
