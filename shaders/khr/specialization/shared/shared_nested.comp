#version 460
// The outer length grows, and the inner one shrinks.
// Results: 0 1 | 1 2 | 2 0 | 0 1
// Constants: 1=2 2=0
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint count = 1;
layout(constant_id = 2) const uint shift = 2;
shared M_T tiles[count + 1][SIZE << shift];

void main() {
  for (uint k = 0; k <= count; ++k) FILL(tiles[k], k);
  barrier();
  FETCH(x, tiles[I % 3], 0);
  FETCH(y, tiles[(I + 1) % 3], 0);
  STORE(0, x);
  STORE(1, y);
}
