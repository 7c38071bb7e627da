#version 460
// Results: 4 0 | 4 1 | 4 2 | 4 3
#include "support/routing.glsl"
#define AT(k) all[k]
void main() {
  MATRIX all[4];
  LOAD_ALL;
  MATRIX copy[4] = all;
  LOAD(all[I], 4);
  STORE(0, all[I]);
  STORE(1, copy[I]);
}
