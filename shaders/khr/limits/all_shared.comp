#version 460
// One array takes all of the shared memory. SLOTS matrices fill it from its end, and each is then multiplied.
#include "support/common.glsl"
#include "support/chain.glsl"

shared A_T memory[ELEMENTS];
#define SLOT(i) memory, ELEMENTS - (i + 1) * A_ROWS * A_STRIDE, A_STRIDE, ROW_MAJOR

void main() {
  A_MATRIX a;
  MAIN_LOOP for (uint i = 0; i < SLOTS; ++i) {
    LOAD_A(a, (gl_WorkGroupID.x + i) % TILES);
    coopMatStore(a, SLOT(i));
  }
  barrier();

  B_MATRIX b;
  C_MATRIX c;
  LOAD_B(b, 0);
  LOAD_C(c, 0);
  MAIN_LOOP for (uint i = 0; i < SLOTS; ++i) {
    coopMatLoad(a, SLOT(i));
    STORE_R(mul_add(a, b, c), gl_WorkGroupID.x * SLOTS + i);
  }
}
