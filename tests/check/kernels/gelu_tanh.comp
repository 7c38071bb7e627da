#version 460
// GELU by tanh.
// check: --groups 8 --push u32:500 --buffer 0=f32:random:500 --buffer 1=f32:zero:500
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
layout(push_constant) uniform Params { uint n; };
void main() {
  if (gl_GlobalInvocationID.x >= n) return;
  float v = 6.0 * x[gl_GlobalInvocationID.x];
#ifdef FAULT
  float u = v;
#else
  float u = v + 0.044715 * v * v * v;
#endif
  y[gl_GlobalInvocationID.x] = 0.5 * v * (1.0 + tanh(0.7978845608 * u));
}
