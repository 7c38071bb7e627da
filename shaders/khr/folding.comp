#version 460
// Short expressions that a compiler may fold, or compute in a wider type.
#include "support/common.glsl"

#ifdef NEGATED_CONSTANT
#include "support/mul_add.glsl"
layout(binding = 0) writeonly buffer Result { R_T result[]; };

void main() {
  R_MATRIX r = mul_add(A_MATRIX(A_T(1)), -B_MATRIX(B_T(3)), C_MATRIX(C_T(1)));
  STORE_PLAIN(R, r, result, 0);
}
#else
layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
  m = FIRST_STEP / M_MATRIX(M_T(2));
  STORE_PLAIN(M, m, result, 0);
}
#endif
