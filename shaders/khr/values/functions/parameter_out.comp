#version 460
// Results: 0 3 | 1 2 | 2 1 | 3 0
#include "support/routing.glsl"
void fetch(out MATRIX m, uint tile) { LOAD(m, tile); }
void main() {
  MATRIX a, b;
  fetch(a, I);
  fetch(b, 3 - I);
  STORE(0, a);
  STORE(1, b);
}
