#version 460
// Results: 0 1 | 1 0
#include "support/routing.glsl"
void main() {
  TILE(a, 0);
  TILE(b, 1);
  if (ODD) {
    MATRIX held = a;
    a = b;
    b = held;
  }
  STORE(0, a);
  STORE(1, b);
}
