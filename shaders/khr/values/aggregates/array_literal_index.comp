#version 460
// Results: 1 0
#include "support/routing.glsl"
void main() {
  MATRIX all[2];
  LOAD(all[0], 0);
  LOAD(all[1], 1);
  STORE(0, all[1]);
  STORE(1, all[0]);
}
