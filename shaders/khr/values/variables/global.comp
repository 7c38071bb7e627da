#version 460
// Results: 1 0
#include "support/routing.glsl"
MATRIX global;
void fetch(uint tile) { LOAD(global, tile); }
void main() {
  fetch(0);
  MATRIX earlier = global;
  fetch(1);
  STORE(0, global);
  STORE(1, earlier);
}
