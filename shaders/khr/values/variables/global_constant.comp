#version 460
// Results: =5 | 0
#include "support/routing.glsl"
const MATRIX five = FILLED(5);
void main() {
  TILE(m, 0);
  if (!ODD) m = five;
  STORE(0, m);
}
