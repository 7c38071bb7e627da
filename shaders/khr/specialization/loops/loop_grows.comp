#version 460
// A loop that would not run at all.
// Results: 0 1 2 | 1 2 3 | 2 3 4 | 3 4 5
// Constants: 1=33
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint size = 0;

void main() {
  for (uint k = 0; k < (size + 15) / 16; ++k) COPY(k, I + k)
}
