#version 460
// Results: 4 1 2 3 | 0 4 2 3 | 0 1 4 3 | 0 1 2 4
#include "support/routing.glsl"
struct Inner { uint before; MATRIX all[2]; };
struct Outer { MATRIX unused; Inner inner[2]; };
#define AT(k) outer.inner[(k) / 2].all[(k) % 2]
void main() {
  Outer outer;
  LOAD_ALL;
  TILE(m, 4);
  AT(I) = m;
  STORE_ALL;
}
