#version 460
// Results: 0 3 | 1 2 | 2 1 | 3 0
#include "support/routing.glsl"
layout(constant_id = 0) const int rows = 1;
layout(constant_id = 1) const int columns = 1;
#undef MATRIX
#define MATRIX coopmat<M_T, SCOPE, rows, columns, M_USE>
void main() {
  MATRIX a, b;
  LOAD(a, 3 - I);
  LOAD(b, I);
  SWAP_COMPONENTS(a, b);
  STORE(0, a);
  STORE(1, b);
}
