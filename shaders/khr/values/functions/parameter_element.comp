#version 460
// Results: 4 1 2 3 | 0 4 2 3 | 0 1 4 3 | 0 1 2 4
#include "support/routing.glsl"
#define AT(k) all[k]
void overwrite(inout MATRIX m) { LOAD(m, 4); }
void main() {
  MATRIX all[4];
  LOAD_ALL;
  overwrite(all[I]);
  STORE_ALL;
}
