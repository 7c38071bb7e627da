#version 460
// Results: 0 3 | 1 2 | 2 1 | 3 0
#include "support/routing.glsl"
MATRIX tile(uint number) {
  MATRIX m;
  for (uint turn = 0; turn < 3; ++turn) {
    LOAD(m, turn);
    if (turn == number) return m;
  }
  LOAD(m, 3);
  return m;
}
void main() {
  MATRIX a = tile(I);
  MATRIX b = tile(3 - I);
  STORE(0, a);
  STORE(1, b);
}
