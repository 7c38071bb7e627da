#version 460
// A matrix times a vector, with K split among workgroups that add by float atomics.
// check: --groups 8 --buffer 0=f32:random:8192 --buffer 1=f32:random:128 --buffer 2=f32:zero:64
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufW { float w[]; };
layout(binding = 1) readonly buffer BufX { float x[]; };
layout(binding = 2) buffer BufY { float y[]; };
void main() {
  float acc = 0.0;
  for (uint k = gl_WorkGroupID.x * 16; k < gl_WorkGroupID.x * 16 + 16; ++k) {
#ifdef FAULT
    if (k == 77) continue;
#endif
    acc += w[k * 64 + gl_LocalInvocationID.x] * x[k];
  }
  atomicAdd(y[gl_LocalInvocationID.x], acc);
}
