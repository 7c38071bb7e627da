#version 460
// As many accumulators as a tile has matrices, in unrolled loops.
// Results: 3 2 1 0 | 4 3 2 1 | 5 4 3 2 | 6 5 4 3
// Constants: 1=32 2=32 3=16
// Quick: yes
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint height = 32;
layout(constant_id = 2) const uint width = 8;
layout(constant_id = 3) const uint side = 8;

void main() {
  const uint down = height / side, across = width / side;
  MATRIX all[down * across];
  [[unroll]] for (uint i = 0; i < down; ++i) {
    [[unroll]] for (uint j = 0; j < across; ++j) LOAD(all[j * down + i], I + j * down + i);
  }
  [[unroll]] for (uint k = 0; k < down * across; ++k) STORE(k, all[down * across - 1 - k]);
}
