#version 460
// Results: 1 0
#include "support/routing.glsl"
void main() {
  TILE(a, 0);
  TILE(b, 1);
  SWAP_COMPONENTS(a, b);
  STORE(0, a);
  STORE(1, b);
}
