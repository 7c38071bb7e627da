#version 460
// A run-time count is taken in unrolled groups, and then a remainder.
// Results: 7 2 | 3 3 | 3 4 | 3 5
// Constants: 1=3
// Quick: hardware
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint group = 2;

void main() {
  TILE(grouped, 7);
  uint k = 0;
  for (; k + group <= I + 2; k += group) {
    [[unroll]] for (uint q = 1; q <= group; ++q) LOAD(grouped, k + q);
  }
  MATRIX rest = grouped;
  for (; k < I + 2; ++k) LOAD(rest, k + 1);
  STORE(0, grouped);
  STORE(1, rest);
}
