#version 460
// Results: 0 1 | 1 0
#include "support/routing.glsl"
void swap_if(bool wanted, inout MATRIX x, inout MATRIX y) {
  if (!wanted) return;
  MATRIX held = x;
  x = y;
  y = held;
}
void main() {
  TILE(a, 0);
  TILE(b, 1);
  swap_if(ODD, a, b);
  STORE(0, a);
  STORE(1, b);
}
