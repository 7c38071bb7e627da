#version 460
// Each path has an array, which shrinks if the path is not taken.
// Results: 1 | 2 | 3 | 4
// Constants: 1=1
#include "khr/specialization.glsl"

layout(constant_id = 1) const bool paired = false;
shared M_T single[paired ? 16 : SIZE];
shared M_T pair[paired ? 2 * SIZE : 16];

void main() {
  MATRIX m;
  if (paired) {
    FILL(pair, I);
    barrier();
    LOAD_PLAIN(M, m, pair, 1);
  } else {
    FILL(single, I);
    barrier();
    LOAD_PLAIN(M, m, single, 0);
  }
  STORE(0, m);
}
