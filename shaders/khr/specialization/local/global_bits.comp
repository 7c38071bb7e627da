#version 460
// A global array of matrices, whose length comes of shifts and masks.
// Results: 0 3 | 1 2 | 2 1 | 3 0
// Constants: 1=97
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint flags = 0x101;
MATRIX all[1 << (flags >> 4 & 3)];

void main() {
  for (int k = 0; k < all.length(); ++k) LOAD(all[k], k);
  STORE(0, all[I]);
  STORE(1, all[3 - I]);
}
