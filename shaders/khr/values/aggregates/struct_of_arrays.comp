#version 460
// Results: 4 1 2 3 | 0 4 2 3 | 0 1 4 3 | 0 1 2 4
#include "support/routing.glsl"
struct Holder { uint before; MATRIX all[4]; };
#define AT(k) holder.all[k]
void main() {
  Holder holder;
  LOAD_ALL;
  TILE(m, 4);
  AT(I) = m;
  STORE_ALL;
}
