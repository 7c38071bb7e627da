#version 460
// Makes R, of another use, from M or with TRANSPOSE from its transpose.
#include "support/common.glsl"
#include "nv2/dialect.glsl"

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
  R_MATRIX r;
#ifdef TRANSPOSE
  transpose_matrix(r, m);
#else
  r = R_MATRIX(m);
#endif
  STORE_PLAIN(R, r, result, 0);
}
