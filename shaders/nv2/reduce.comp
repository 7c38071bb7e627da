#version 460
// Reduces M to R by MASK, where COMBINED is an expression of x and y.
#include "support/common.glsl"
#include "nv2/dialect.glsl"

M_T combine(const in M_T x, const in M_T y) { return COMBINED; }

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
  R_MATRIX r;
  reduce(r, m, MASK, combine);
  STORE_PLAIN(R, r, result, 0);
}
