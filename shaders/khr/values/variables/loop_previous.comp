#version 460
// Results: 1 0 | 2 1 | 3 2 | 4 3
#include "support/routing.glsl"
// A value outlives the one that replaces it.
void main() {
  TILE(current, 0);
  MATRIX previous;
  uint turn = 0;
  do {
    previous = current;
    LOAD(current, turn + 1);
  } while (turn++ < I);
  STORE(0, current);
  STORE(1, previous);
}
