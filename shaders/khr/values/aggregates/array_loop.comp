#version 460
// Results: 3 2 1 0 | 4 3 2 1 | 5 4 3 2 | 6 5 4 3
#include "support/routing.glsl"
void main() {
  MATRIX all[4];
  [[dont_unroll]] for (uint k = 0; k < 4; ++k) LOAD(all[k], I + k);
  [[dont_unroll]] for (uint k = 0; k < 4; ++k) STORE(k, all[3 - k]);
}
