#version 460
// Batch norm, then ELU by a branch, in place.
// check: --groups 8 --push f32:1.2 --buffer 0=f32:random:512 --buffer 1=f32:random:16
layout(local_size_x = 64) in;
layout(binding = 0) buffer BufX { float x[]; };
layout(binding = 1) readonly buffer BufAffine { vec2 affine[]; };
layout(push_constant) uniform Params { float alpha; };
void main() {
  float v = 3.0 * x[gl_GlobalInvocationID.x] * affine[gl_WorkGroupID.x].x + affine[gl_WorkGroupID.x].y;
  if (v < 0.0) {
    v = exp(v) - 1.0;
#ifndef FAULT
    v *= alpha;
#endif
  }
  x[gl_GlobalInvocationID.x] = v;
}
