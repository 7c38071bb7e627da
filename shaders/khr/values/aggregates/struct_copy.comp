#version 460
// Results: 0 1 2 1
#include "support/routing.glsl"
struct Pair { MATRIX first; uint between; MATRIX second; };
void main() {
  Pair pair;
  pair.between = 1;
  LOAD(pair.first, 0);
  LOAD(pair.second, 1);
  Pair copy = pair;
  LOAD(pair.first, 2);
  STORE(0, copy.first);
  STORE(copy.between, copy.second);
  STORE(2, pair.first);
  STORE(3, pair.second);
}
