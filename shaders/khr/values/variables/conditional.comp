#version 460
// Results: 0 1 | 1 0
#include "support/routing.glsl"
// Without the calls, glslang would emit an OpSelect of matrices, which is not valid.
MATRIX tile(uint number) {
  TILE(m, number);
  return m;
}
void main() {
  STORE(0, ODD ? tile(1) : tile(0));
  STORE(1, ODD ? tile(0) : tile(1));
}
