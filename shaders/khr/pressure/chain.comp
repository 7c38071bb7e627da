#version 460
#include "khr/pressure/common.glsl"
#define MULTIPLY(n, next) LOAD_A(a, (turn + n) % 3); m = mul_add(a, b, m);
void main() {
  A_MATRIX a;
  B_MATRIX b;
  C_MATRIX m;
  LOAD_B(b, 0);
  LOAD_C(m, 0);
  for (uint turn = 0; turn < turns; ++turn) {
    EACH(MULTIPLY)
  }
  STORE_R(m, 0);
}
