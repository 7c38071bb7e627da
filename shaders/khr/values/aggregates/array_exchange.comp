#version 460
// Results: 0 1 | 1 0
#include "support/routing.glsl"
// A matrix that was read does not follow the element that it came from.
void main() {
  MATRIX all[2];
  TILE(a, 0);
  TILE(b, 1);
  all[0] = a;
  all[1] = b;
  MATRIX held = all[I % 2];
  all[I % 2] = all[1 - I % 2];
  STORE(0, held);
  STORE(1, all[I % 2]);
}
