#version 460
// SiLU, all in f16.
// check: --groups 4 --buffer 0=f16:random:512 --buffer 1=f16:zero:512
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { f16vec2 x[]; };
layout(binding = 1) writeonly buffer BufY { f16vec2 y[]; };
void main() {
  f16vec2 v = x[gl_GlobalInvocationID.x] * 4.0hf;
#ifdef FAULT
  f16vec2 e = exp2(-v);
#else
  f16vec2 e = exp(-v);
#endif
  y[gl_GlobalInvocationID.x] = v / (1.0hf + e);
}
