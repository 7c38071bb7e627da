#version 460
// Results: 2 0
#include "support/routing.glsl"
void main() {
  TILE(a, 0);
  MATRIX b = a;
  LOAD(a, 2);
  STORE(0, a);
  STORE(1, b);
}
