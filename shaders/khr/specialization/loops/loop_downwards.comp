#version 460
// The bounds are signed, and one is negative.
// Results: 3 2 1 | 4 3 2 | 5 4 3 | 6 5 4
// Constants: 1=1 2=-3
#include "khr/specialization.glsl"

layout(constant_id = 1) const int top = 0;
layout(constant_id = 2) const int bottom = 0;

void main() {
  for (int k = top; k >= bottom / 2; --k) COPY(top - k, int(I) + 2 + k)
}
