#version 460
// An array of matrices that is longer than its default.
// Results: 0 3 | 1 2 | 2 1 | 3 0
// Constants: 1=1
// Quick: hardware
#include "khr/specialization.glsl"

layout(constant_id = 1) const bool many = false;

void main() {
  MATRIX all[many ? 4 : 1];
  for (int k = 0; k < all.length(); ++k) LOAD(all[k], k);
  STORE(0, all[I]);
  STORE(1, all[3 - I]);
}
