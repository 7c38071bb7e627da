#version 460
// Each operation that the float execution modes govern, with a result of its own.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };

void main() {
  M_MATRIX x;
  M_MATRIX y;
  M_MATRIX factor;
  LOAD_PLAIN(M, x, source, 1);
  LOAD_PLAIN(M, y, source, 2);
  LOAD_PLAIN(M, factor, source, 0);
  STORE_PLAIN(M, x + y, result, 0);
  STORE_PLAIN(M, x - y, result, 1);
  STORE_PLAIN(M, x * factor, result, 2);
  STORE_PLAIN(M, x * source[0], result, 3);
  STORE_PLAIN(M, -x, result, 4);
}
