#version 460
// Results: 1 0
#include "support/routing.glsl"
// glslang passes only a const parameter by value.
void store_both(const MATRIX x, const MATRIX y) {
  STORE(0, y);
  STORE(1, x);
}
void main() {
  TILE(a, 0);
  TILE(b, 1);
  store_both(a, b);
}
