#version 460
// Results: =2 | 0 | 1 | 2
#include "support/routing.glsl"
void main() {
  MATRIX m = FILLED(2);
  for (uint turn = 0; turn < I; ++turn) LOAD(m, turn);
  STORE(0, m);
}
