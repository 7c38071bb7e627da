#version 460
// Results: 1 0
#include "support/routing.glsl"
struct Pair { MATRIX first; uint between; MATRIX second; };
void main() {
  Pair pair;
  pair.between = 1;
  LOAD(pair.first, 0);
  LOAD(pair.second, 1);
  STORE(0, pair.second);
  STORE(pair.between, pair.first);
}
