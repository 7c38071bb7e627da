#version 460
// A multiply whose operands are not fresh from a load. cases/khr/compiler/mul_add_operands.cpp has the forms.
#include "support/common.glsl"
#include "support/chain.glsl"

// Workgroup i has tile i of each operand, and writes tile i and perhaps tile 2 + i.
#define I gl_WorkGroupID.x
#define OPERANDS A_MATRIX a; B_MATRIX b; C_MATRIX c;

GLOBALS

void main() {
  LOCALS
  LOAD_A(a, I);
  LOAD_B(b, I);
  LOAD_C(c, I);
  REPLACE_OPERANDS
  MULTIPLY
  STORE_R(r, I);
#ifdef C_SURVIVES
  STORE_R(c, 2 + I);
#endif
}
