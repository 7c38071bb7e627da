#version 460
// At their default length, the two arrays would overlap.
// Results: 1 0 | 2 1 | 3 2 | 4 3
// Constants: 1=1
// Quick: yes
#include "khr/specialization.glsl"

layout(constant_id = 1) const bool wide = false;
const uint LENGTH = wide ? SIZE : 16;
shared M_T first[LENGTH];
shared M_T second[LENGTH];

void main() {
  FILL(first, I);
  FILL(second, I + 1);
  barrier();
  FETCH(x, first, 0);
  FETCH(y, second, 0);
  STORE(0, y);
  STORE(1, x);
}
