#version 460
// The path through shared memory, with its barrier, is off by default.
// Results: 1 | 2 | 3 | 4
// Constants: 1=1
// Quick: yes
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint packing = 4;
shared M_T staged[SIZE];

void main() {
  if (packing != 1) {
    COPY(0, I)
    return;
  }
  FILL(staged, I + 1);
  barrier();
  FETCH(m, staged, 0);
  STORE(0, m);
}
