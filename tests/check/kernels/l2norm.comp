#version 460
// L2 normalization of vectors of 16.
// check: --groups 1 --buffer 0=f32:random:1024 --buffer 1=f32:zero:1024
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { vec4 x[]; };
layout(binding = 1) writeonly buffer BufY { vec4 y[]; };
void main() {
  uint base = gl_GlobalInvocationID.x * 4;
  vec4 lengths;
  for (int k = 0; k < 4; ++k) lengths[k] = length(x[base + k]);
#ifdef FAULT
  lengths.w = length(x[base + 3].xyz);
#endif
  float norm = max(length(lengths), 1e-12);
  for (int k = 0; k < 4; ++k) y[base + k] = x[base + k] / norm;
}
