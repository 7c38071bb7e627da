#version 460
// Results: 1 0
#include "support/routing.glsl"
struct Pair { MATRIX first; uint between; MATRIX second; };
void main() {
  Pair pair;
  LOAD(pair.first, 0);
  LOAD(pair.second, 1);
  SWAP_COMPONENTS(pair.first, pair.second);
  STORE(0, pair.first);
  STORE(1, pair.second);
}
