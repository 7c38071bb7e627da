#version 460
// The default is longer, and the last tile is found from the length.
// Results: 1 0 | 2 1 | 3 2 | 4 3
// Constants: 1=0
// Quick: hardware
#include "khr/specialization.glsl"

layout(constant_id = 1) const bool deep = true;
shared M_T tiles[(deep ? 3 : 2) * SIZE];

void main() {
  FILL(tiles, I);
  barrier();
  FETCH(last, tiles, tiles.length() / SIZE - 1);
  FETCH(first, tiles, 0);
  STORE(0, last);
  STORE(1, first);
}
