#version 460
// The path through shared memory, with its barrier, is on by default.
// Results: 0 | 1 | 2 | 3
// Constants: 1=1
#include "khr/specialization.glsl"

layout(constant_id = 1) const bool aligned = false;
shared M_T staged[SIZE];

MATRIX fetched(uint tile) {
  MATRIX m;
  if (aligned) {
    LOAD(m, tile);
    return m;
  }
  FILL(staged, tile + 1);
  barrier();
  LOAD_PLAIN(M, m, staged, 0);
  return m;
}

void main() { STORE(0, fetched(I)); }
