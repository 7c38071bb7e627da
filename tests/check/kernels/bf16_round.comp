#version 460
// Rounds products to bf16 by bit tricks, and widens them again.
// check: --groups 8 --buffer 0=f32:random:1024 --buffer 1=u16:zero:512 --buffer 2=f32:zero:512
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { vec2 x[]; };
layout(binding = 1) writeonly buffer BufNarrow { uint16_t narrow[]; };
layout(binding = 2) writeonly buffer BufWide { float wide[]; };
void main() {
  uint i = gl_GlobalInvocationID.x, bits = floatBitsToUint(x[i].x * x[i].y);
#ifndef FAULT
  bits += 0x7FFFu + ((bits >> 16) & 1u);
#endif
  narrow[i] = uint16_t(bits >> 16);
  wide[i] = uintBitsToFloat(bits & 0xFFFF0000u);
}
