#version 460
// The place of a matrix in a structure depends on the length of the array before it.
// Results: 0 7 | 1 7 | 2 7 | 0 7
// Constants: 1=2
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint extra = 0;
struct Held {
  MATRIX some[extra + 1];
  MATRIX last;
};

void main() {
  Held held;
  LOAD(held.last, 7);
  for (uint k = 0; k <= extra; ++k) LOAD(held.some[k], k);
  STORE(0, held.some[I % 3]);
  STORE(1, held.last);
}
