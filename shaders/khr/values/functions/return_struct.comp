#version 460
// Results: 1 0
#include "support/routing.glsl"
struct Pair { MATRIX first, second; };
Pair both() {
  TILE(a, 0);
  TILE(b, 1);
  return Pair(a, b);
}
void main() {
  STORE(0, both().second);
  STORE(1, both().first);
}
