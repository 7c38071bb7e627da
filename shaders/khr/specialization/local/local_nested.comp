#version 460
// The outer length shrinks, and the inner one grows.
// Results: 2 0 | 5 1 | 2 2 | 5 0
// Constants: 1=2 2=2
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint down = 4;
layout(constant_id = 2) const uint across = 1;

void main() {
  MATRIX all[down][across + 1];
  for (uint i = 0; i < down; ++i) {
    for (uint j = 0; j <= across; ++j) LOAD(all[i][j], i * (across + 1) + j);
  }
  STORE(0, all[I % down][across]);
  STORE(1, all[0][I % 3]);
}
