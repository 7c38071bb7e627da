#version 460
// One multiply-add for each workgroup.
#include "support/common.glsl"
#include "support/mul_add.glsl"

layout(binding = 0) readonly buffer BufferA { A_T a_data[]; };
layout(binding = 1) readonly buffer BufferB { B_T b_data[]; };
layout(binding = 2) readonly buffer BufferC { C_T c_data[]; };
layout(binding = 3) writeonly buffer BufferR { R_T r_data[]; };

void main() {
  const uint tile = gl_WorkGroupID.x;
  A_MATRIX a;
  B_MATRIX b;
  C_MATRIX c;
  LOAD_PLAIN(A, a, a_data, tile);
  LOAD_PLAIN(B, b, b_data, tile);
  LOAD_PLAIN(C, c, c_data, tile);
  R_MATRIX r = mul_add(a, b, c);
  STORE_PLAIN(R, r, r_data, tile);
}
