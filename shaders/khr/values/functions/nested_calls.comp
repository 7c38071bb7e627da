#version 460
// Results: 0 | 1 | 2 | 3
#include "support/routing.glsl"
MATRIX choose(bool second, MATRIX x, MATRIX y) {
  if (second) x = y;
  return x;
}
MATRIX choose_of_four(uint k, MATRIX a, MATRIX b, MATRIX c, MATRIX d) {
  return choose(k >= 2, choose(k == 1, a, b), choose(k == 3, c, d));
}
void main() {
  TILE(a, 0);
  TILE(b, 1);
  TILE(c, 2);
  TILE(d, 3);
  STORE(0, choose_of_four(I, a, b, c, d));
}
