#version 460
// SwiGLU on the two halves of each row.
// check: --groups 4 --buffer 0=f32:random:2048 --buffer 1=f32:zero:1024
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { vec4 x[]; };
layout(binding = 1) writeonly buffer BufY { vec4 y[]; };
vec4 sigmoid(vec4 v) { return 1.0 / (1.0 + exp(-v)); }
void main() {
  uint i = gl_WorkGroupID.x * 128 + gl_LocalInvocationID.x;
  vec4 gate = clamp(10.0 * x[i], -7.0, 7.0), up = x[i + 64];
#ifdef FAULT
  up.w = up.z;
#endif
  y[gl_GlobalInvocationID.x] = gate * sigmoid(gate) * up;
}
