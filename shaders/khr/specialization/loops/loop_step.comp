#version 460
// The step is specialized.
// Results: 0 2 4 | 1 3 5 | 2 4 6 | 3 5 7
// Constants: 1=2
// Quick: hardware
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint step = 3;

void main() {
  for (uint k = 0; k < 5; k += step) COPY(k / step, I + k)
}
