#version 460
// The place of the second member depends on the length of the first.
// Results: 1 0 | 2 1 | 3 2 | 4 3
// Constants: 1=2
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint halves = 1;
struct Pair {
  M_T first[halves * SIZE / 2];
  M_T second[halves * SIZE / 2];
};
shared Pair pair;

void main() {
  FILL(pair.first, I);
  FILL(pair.second, I + 1);
  barrier();
  FETCH(x, pair.first, 0);
  FETCH(y, pair.second, 0);
  STORE(0, y);
  STORE(1, x);
}
