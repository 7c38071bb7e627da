#version 460
// Each invocation carries its share of two tiles to shared memory in an array.
// Results: 1 0 | 2 1 | 3 2 | 4 3
// Constants: 1=2
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint count = 1;
const uint SHARE = (count * SIZE + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE;
shared M_T tiles[count * SIZE];

void main() {
  M_T held[SHARE];
  EACH_BELOW(count * SIZE) held[i / WORKGROUP_SIZE] = source[I * SIZE + i];
  barrier();
  EACH_BELOW(count * SIZE) tiles[i] = held[i / WORKGROUP_SIZE];
  barrier();
  FETCH(x, tiles, 0);
  FETCH(y, tiles, 1);
  STORE(0, y);
  STORE(1, x);
}
