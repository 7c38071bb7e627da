#version 460
// A loop with a barrier is specialized to no turns.
// Results: 0 | 1 | 2 | 3
// Constants: 1=32
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint size = 19;

void main() {
  TILE(m, I);
  for (uint k = 0; k < size % 16; ++k) {
    barrier();
    LOAD(m, 4 + k);
  }
  STORE(0, m);
}
