#version 460
// Results: 0 3 | 1 2 | 2 1 | 3 0
#include "support/routing.glsl"
void main() {
  MATRIX all[4];
  for (int k = 0; k < 4; ++k) LOAD(all[k], k);
  STORE(0, all[I]);
  STORE(1, all[3 - I]);
}
