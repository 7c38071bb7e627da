#version 460
// A run-time test is made only if specialization cannot rule it out.
// Results: =2 0 | 2 1 | =2 2 | 4 3
// Constants: 1=20 2=32
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint ragged = 32;
layout(constant_id = 2) const uint whole = 20;

void main() {
  MATRIX x = FILLED(2), y = FILLED(3);
  if (ragged % 16 == 0 || ODD) LOAD(x, I + 1);
  if (whole % 16 == 0 || ODD) LOAD(y, I);
  STORE(0, x);
  STORE(1, y);
}
