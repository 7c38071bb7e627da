#version 460
// Results: 0 3 | 1 2 | 2 1 | 3 0
#include "support/routing.glsl"
MATRIX tile(uint number) {
  MATRIX m;
  LOAD(m, number);
  return m;
}
void main() {
  MATRIX a = tile(I);
  MATRIX b = tile(3 - I);
  STORE(0, a);
  STORE(1, b);
}
