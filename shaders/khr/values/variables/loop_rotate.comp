#version 460
// Results: 0 1 2 | 1 2 0 | 2 0 1 | 0 1 2
#include "support/routing.glsl"
void main() {
  TILE(a, 0);
  TILE(b, 1);
  TILE(c, 2);
  for (uint turn = 0; turn < I; ++turn) {
    MATRIX held = a;
    a = b;
    b = c;
    c = held;
  }
  STORE(0, a);
  STORE(1, b);
  STORE(2, c);
}
