#version 460
// Results: 0 2
#include "support/routing.glsl"
void overwrite(const MATRIX before, inout MATRIX after) {
  LOAD(after, 2);
  STORE(0, before);
}
void main() {
  TILE(a, 0);
  overwrite(a, a);
  STORE(1, a);
}
