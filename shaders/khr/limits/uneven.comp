#version 460
// Neighbouring instances do different numbers of multiplies, from none to MOST_TURNS.
#include "support/common.glsl"
#include "support/chain.glsl"
#include "support/instance.glsl"

void main() {
  const uint self = INSTANCE;
  C_MATRIX sum;
  LOAD_C(sum, self % TILES);
  MAIN_LOOP for (uint turn = 0; turn < self * 7 % (MOST_TURNS + 1); ++turn) {
    A_MATRIX a;
    B_MATRIX b;
    LOAD_A(a, (self + turn) % TILES);
    LOAD_B(b, turn % TILES);
    sum = mul_add(a, b, sum);
  }
  STORE_R(sum, self);
}
