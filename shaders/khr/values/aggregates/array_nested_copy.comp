#version 460
// Results: 0 1 | 2 3
#include "support/routing.glsl"
#define AT(k) all[(k) / 2][(k) % 2]
void main() {
  MATRIX all[2][2];
  LOAD_ALL;
  MATRIX row[2] = all[I % 2];
  STORE(0, row[0]);
  STORE(1, row[1]);
}
