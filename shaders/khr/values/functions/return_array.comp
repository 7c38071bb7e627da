#version 460
// Results: 0 1 | 1 0
#include "support/routing.glsl"
MATRIX[2] both() {
  MATRIX all[2];
  LOAD(all[0], 0);
  LOAD(all[1], 1);
  return all;
}
void main() {
  MATRIX all[2] = both();
  STORE(0, all[I % 2]);
  STORE(1, all[1 - I % 2]);
}
