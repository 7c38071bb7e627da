#version 460
// One element-wise EXPRESSION of the matrices x and y, or of x and the scalar second[0].
#include "support/common.glsl"

layout(binding = 0) readonly buffer First { M_T first[]; };
layout(binding = 1) readonly buffer Second { M_T second[]; };
layout(binding = 2) writeonly buffer Result { M_T result[]; };

void main() {
  M_MATRIX x;
  M_MATRIX y;
  LOAD_PLAIN(M, x, first, 0);
  LOAD_PLAIN(M, y, second, 0);
  M_MATRIX r = EXPRESSION;
  STORE_PLAIN(M, r, result, 0);
}
