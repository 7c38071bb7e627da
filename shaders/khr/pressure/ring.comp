#version 460
#include "khr/pressure/common.glsl"
#define RING_MATRIX M_MATRIX
#define RING_T M_T
void main() {
  EACH(DECLARE)
  for (uint turn = 0; turn < 2 * turns; ++turn) {
    M_MATRIX mfirst;
    LOAD_PLAIN(M, mfirst, source, turn % turns);
    if (turn >= turns) STORE_PLAIN(M, m0, result, 2 * turns - 1 - turn);
    EACH(SHIFT)
  }
}
