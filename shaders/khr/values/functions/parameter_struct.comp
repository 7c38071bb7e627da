#version 460
// Results: 0 1 | 1 0
#include "support/routing.glsl"
struct Pair { MATRIX first, second; };
void store_pair(const Pair pair) {
  STORE(I % 2, pair.first);
  STORE(1 - I % 2, pair.second);
}
void main() {
  TILE(a, 0);
  TILE(b, 1);
  store_pair(Pair(a, b));
}
