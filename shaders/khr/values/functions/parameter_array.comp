#version 460
// Results: 0 3 | 1 2 | 2 1 | 3 0
#include "support/routing.glsl"
#define AT(k) all[k]
void store_two(const MATRIX all[4]) {
  STORE(0, all[I]);
  STORE(1, all[3 - I]);
}
void main() {
  MATRIX all[4];
  LOAD_ALL;
  store_two(all);
}
