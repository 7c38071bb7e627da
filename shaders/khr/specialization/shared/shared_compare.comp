#version 460
// The lengths come of comparisons and logic.
// Results: 1 0 | 2 1 | 3 2 | 4 3
// Constants: 1=3 2=0
#include "khr/specialization.glsl"

layout(constant_id = 1) const int level = 0;
layout(constant_id = 2) const bool narrow = true;
shared M_T first[level > 2 && !narrow ? SIZE : 16];
shared M_T second[level == 0 || narrow ? 16 : SIZE];

void main() {
  FILL(first, I);
  FILL(second, I + 1);
  barrier();
  FETCH(x, first, 0);
  FETCH(y, second, 0);
  STORE(0, y);
  STORE(1, x);
}
