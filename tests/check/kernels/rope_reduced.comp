#version 460
// RoPE at large positions, with the angle reduced to one turn first.
// check: --groups 4 --push u32:4000 --buffer 0=f32:random:512 --buffer 1=f32:zero:512
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { vec2 x[]; };
layout(binding = 1) writeonly buffer BufY { vec2 y[]; };
layout(push_constant) uniform Params { uint start; };
void main() {
#ifdef FAULT
  uint p = start + (gl_WorkGroupID.x & ~1u);
#else
  uint p = start + gl_WorkGroupID.x;
#endif
  float turns = float(p) * pow(10000.0, -float(gl_LocalInvocationID.x) / 64.0) * 0.15915494;
  float theta = (fract(turns + 0.5) - 0.5) * 6.2831853;
  vec2 v = x[gl_GlobalInvocationID.x];
  y[gl_GlobalInvocationID.x] = vec2(v.x * cos(theta) - v.y * sin(theta), v.x * sin(theta) + v.y * cos(theta));
}
