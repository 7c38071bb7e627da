#version 460
// Results: 0 1 | 1 0
#include "support/routing.glsl"
MATRIX choose(bool first, const MATRIX x, const MATRIX y) {
  if (first) return x;
  return y;
}
void main() {
  TILE(a, 0);
  TILE(b, 1);
  STORE(0, choose(!ODD, a, b));
  STORE(1, choose(ODD, a, b));
}
