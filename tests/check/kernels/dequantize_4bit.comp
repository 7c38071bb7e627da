#version 460
// Unpacks signed 4-bit weights with f16 scales.
// check: --groups 2 --buffer 0=u32:random:128 --buffer 1=f16:random:32 --buffer 2=f32:zero:1024
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufQ { uint q[]; };
layout(binding = 1) readonly buffer BufScale { float16_t scale[]; };
layout(binding = 2) writeonly buffer BufY { float y[]; };
void main() {
  uint w = gl_GlobalInvocationID.x;
  [[unroll]] for (int i = 0; i < 8; ++i) {
    int v = bitfieldExtract(int(q[w]), 4 * i, 4);
#ifdef FAULT
    if (i == 1) v &= ~1;
#endif
    y[w * 8 + i] = float(v) * float(scale[w / 4]);
  }
}
