#version 460
// A matrix is carried through fewer turns than by default.
// Results: 1 2 | 2 3 | 3 4 | 4 5
// Constants: 1=2
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint turns = 4;

void main() {
  TILE(previous, 7);
  TILE(current, I);
  [[unroll]] for (uint k = 1; k <= turns; ++k) {
    previous = current;
    LOAD(current, I + k);
  }
  STORE(0, previous);
  STORE(1, current);
}
