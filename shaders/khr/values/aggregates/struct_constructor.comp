#version 460
// Results: 0 3 | 1 2 | 2 1 | 3 0
#include "support/routing.glsl"
struct Pair { MATRIX first; uint between; MATRIX second; };
void main() {
  TILE(a, I);
  TILE(b, 3 - I);
  Pair pair = Pair(a, 1, b);
  STORE(0, pair.first);
  STORE(pair.between, pair.second);
}
