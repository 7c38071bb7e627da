#version 460
// One array serves two purposes, and has the larger of their lengths.
// Results: 2 0 | 3 1 | 4 2 | 5 3
// Constants: 1=1 2=3
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint operands = 2;
layout(constant_id = 2) const uint results = 1;
shared M_T tiles[operands * SIZE > results * SIZE ? operands * SIZE : results * SIZE];
shared M_T after[SIZE];

void main() {
  FILL(after, I);
  FILL(tiles, I);
  barrier();
  FETCH(x, tiles, 2);
  FETCH(y, after, 0);
  STORE(0, x);
  STORE(1, y);
}
