#version 460
// Results: 4 1 2 3 | 0 4 2 3 | 0 1 4 3 | 0 1 2 4
#include "support/routing.glsl"
#define AT(k) places[(k) / 2][(k) % 2 + 1]
void main() {
  MATRIX places[2][3];
  LOAD_ALL;
  TILE(m, 4);
  AT(I) = m;
  STORE_ALL;
}
