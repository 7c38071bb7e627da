#version 460
// RoPE on adjacent pairs, at small positions.
// check: --groups 8 --push f32:10000 --buffer 0=f32:random:1024 --buffer 1=f32:zero:1024
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { vec2 x[]; };
layout(binding = 1) writeonly buffer BufY { vec2 y[]; };
layout(push_constant) uniform Params { float base; };
void main() {
  float position = float(gl_WorkGroupID.x);
#ifdef FAULT
  if (gl_WorkGroupID.x == 5) position = 4.0;
#endif
  float theta = position * pow(base, -float(gl_LocalInvocationID.x) / 64.0);
  float c = cos(theta), s = sin(theta);
  y[gl_GlobalInvocationID.x] = mat2(c, s, -s, c) * x[gl_GlobalInvocationID.x];
}
