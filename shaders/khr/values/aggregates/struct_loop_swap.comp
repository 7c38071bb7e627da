#version 460
// Results: 0 1 | 1 0
#include "support/routing.glsl"
struct Pair { MATRIX first; uint between; MATRIX second; };
void main() {
  TILE(a, 0);
  TILE(b, 1);
  Pair pair = Pair(a, 0, b);
  while (pair.between < I) pair = Pair(pair.second, pair.between + 1, pair.first);
  STORE(0, pair.first);
  STORE(1, pair.second);
}
