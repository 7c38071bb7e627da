#version 460
// An array of matrices that is shorter than its default.
// Results: 0 2 | 1 2 | 2 2 | 0 2
// Constants: 1=2
#include "khr/specialization.glsl"

layout(constant_id = 1) const int spare = 4;

void main() {
  MATRIX all[spare * 2 - 1];
  for (int k = 0; k < all.length(); ++k) LOAD(all[k], k);
  STORE(0, all[I % all.length()]);
  STORE(1, all[all.length() - 1]);
}
