#version 460
// Results: 4 1 2 3 | 0 4 2 3 | 0 1 4 3 | 0 1 2 4
#include "support/routing.glsl"
#define AT(k) places[k]
void main() {
  MATRIX places[4];
  LOAD_ALL;
  TILE(m, 4);
  SWAP_COMPONENTS(m, AT(I));
  STORE_ALL;
}
