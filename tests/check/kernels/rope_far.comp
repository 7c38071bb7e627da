#version 460
// RoPE in the NeoX style, at large positions.
// check: --groups 4 --buffer 0=f32:random:512 --buffer 1=s32:100,2047,8191,32000 --buffer 2=f32:zero:512
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) readonly buffer BufPosition { int position[]; };
layout(binding = 2) writeonly buffer BufY { float y[]; };
void main() {
  uint i = gl_WorkGroupID.x * 128 + gl_LocalInvocationID.x;
#ifdef FAULT
  int p = position[gl_WorkGroupID.x] + 1;
#else
  int p = position[gl_WorkGroupID.x];
#endif
  float theta = float(p) * exp2(-float(gl_LocalInvocationID.x) / 64.0 * log2(500000.0));
  float a = x[i], b = x[i + 64];
  y[i] = a * cos(theta) - b * sin(theta);
  y[i + 64] = a * sin(theta) + b * cos(theta);
}
