#version 460
#include "khr/pressure/common.glsl"
#define RING_MATRIX C_MATRIX
#define RING_T C_T
void main() {
  EACH(DECLARE)
  for (uint turn = 0; turn < 3 * turns; ++turn) {
    A_MATRIX a;
    B_MATRIX b;
    LOAD_A(a, turn % 3);
    LOAD_B(b, turn % 2);
    C_MATRIX mfirst = mul_add(a, b, m0);
    if (turn < turns) LOAD_C(mfirst, turn);
    if (turn >= 2 * turns) STORE_R(mfirst, turn - 2 * turns);
    EACH(SHIFT)
  }
}
