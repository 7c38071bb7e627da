#version 460
// Results: 0 3 | 1 2 | 2 1 | 3 0
#include "support/routing.glsl"
layout(constant_id = 2) const int count = 1;
void main() {
  MATRIX all[count];
  for (int k = 0; k < count; ++k) LOAD(all[k], k);
  STORE(0, all[I]);
  STORE(1, all[3 - I]);
}
