#version 460
// Results: =5 | 0
#include "support/routing.glsl"
MATRIX global = FILLED(5);
void main() {
  if (ODD) LOAD(global, 0);
  STORE(0, global);
}
