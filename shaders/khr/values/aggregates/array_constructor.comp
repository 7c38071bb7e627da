#version 460
// Results: 0 3 | 1 2 | 2 1 | 3 0
#include "support/routing.glsl"
void main() {
  TILE(a, 0);
  TILE(b, 1);
  TILE(c, 2);
  TILE(d, 3);
  MATRIX all[4] = {a, b, c, d};
  STORE(0, all[I]);
  STORE(1, all[3 - I]);
}
