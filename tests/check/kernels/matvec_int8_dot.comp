#version 460
// An int8 matrix times an int8 vector, by packed dot products.
// check: --groups 1 --buffer 0=s8:random:4096 --buffer 1=s8:random:64 --buffer 2=s32:zero:64
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufW { int w[]; };
layout(binding = 1) readonly buffer BufX { int x[]; };
layout(binding = 2) writeonly buffer BufY { int y[]; };
void main() {
  int acc = 0;
  for (uint k = 0; k < 16; ++k) {
#ifdef FAULT
    if (k == 15) break;
#endif
    acc += dotPacked4x8EXT(w[gl_GlobalInvocationID.x * 16 + k], x[k]);
  }
  y[gl_GlobalInvocationID.x] = acc;
}
