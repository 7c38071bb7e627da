#version 460
// One multiply-add. A and B have the layouts A_LAYOUT and B_LAYOUT, and the strides A_LINE and B_LINE.
#include "support/common.glsl"
#include "support/mul_add.glsl"

layout(binding = 0) readonly buffer BufferA { A_T a_data[]; };
layout(binding = 1) readonly buffer BufferB { B_T b_data[]; };
layout(binding = 2) readonly buffer BufferC { C_T c_data[]; };
layout(binding = 3) writeonly buffer BufferR { R_T r_data[]; };

void main() {
#ifdef FIRST_SUBGROUP_ONLY
  if (gl_SubgroupID != 0) return;
#endif
  A_MATRIX a;
  B_MATRIX b;
  C_MATRIX c;
  coopMatLoad(a, a_data, 0, A_LINE, A_LAYOUT);
  coopMatLoad(b, b_data, 0, B_LINE, B_LAYOUT);
  LOAD_PLAIN(C, c, c_data, 0);
  R_MATRIX r = mul_add(a, b, c);
  STORE_PLAIN(R, r, r_data, 0);
}
