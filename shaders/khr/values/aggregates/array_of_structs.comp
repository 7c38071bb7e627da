#version 460
// Results: 4 1 2 3 | 0 4 2 3 | 0 1 4 3 | 0 1 2 4
#include "support/routing.glsl"
struct Pair { MATRIX first; uint between; MATRIX second; };
#define AT(k) pairs[k].second
void main() {
  Pair pairs[4];
  LOAD_ALL;
  TILE(m, 4);
  AT(I) = m;
  STORE_ALL;
}
