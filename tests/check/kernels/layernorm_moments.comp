#version 460
// Layer norm from the sum and the sum of squares, on vec4.
// check: --groups 4 --buffer 0=f32:random:1024 --buffer 1=f32:zero:1024
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { vec4 x[]; };
layout(binding = 1) writeonly buffer BufY { vec4 y[]; };
shared vec2 part[8];
void main() {
  vec4 v = x[gl_GlobalInvocationID.x];
#ifdef FAULT
  vec2 s = vec2(dot(v, vec4(1, 1, 1, 0)), dot(v, v));
#else
  vec2 s = vec2(dot(v, vec4(1)), dot(v, v));
#endif
  s = subgroupAdd(s);
  if (gl_SubgroupInvocationID == 0) part[gl_SubgroupID] = s;
  barrier();
  s = subgroupAdd(gl_SubgroupInvocationID < gl_NumSubgroups ? part[gl_SubgroupInvocationID] : vec2(0)) / 256.0;
  y[gl_GlobalInvocationID.x] = (v - s.x) * inversesqrt(max(s.y - s.x * s.x, 0.0) + 1e-5);
}
