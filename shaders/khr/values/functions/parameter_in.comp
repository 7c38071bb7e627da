#version 460
// Results: 0 2 0
#include "support/routing.glsl"
// The callee changes only its own copy.
void overwrite(MATRIX m) {
  STORE(0, m);
  LOAD(m, 2);
  STORE(1, m);
}
void main() {
  TILE(a, 0);
  overwrite(a);
  STORE(2, a);
}
