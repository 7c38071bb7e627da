#version 460
// Results: =3 0
#include "support/routing.glsl"
// glslang passes only a const parameter by value.
void store_both(const MATRIX x, const MATRIX y) {
  STORE(0, y);
  STORE(1, x);
}
void main() {
  TILE(a, 0);
  store_both(a, FILLED(3));
}
