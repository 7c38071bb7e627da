#version 460
// Results: 4 1 2 3 | 0 4 2 3 | 0 1 4 3 | 0 1 2 4
#include "support/routing.glsl"
#define AT(k) all[k]
void overwrite_one(inout MATRIX all[4]) { LOAD(all[I], 4); }
void main() {
  MATRIX all[4];
  LOAD_ALL;
  overwrite_one(all);
  STORE_ALL;
}
