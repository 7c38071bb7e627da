#version 460
// A multiply whose operands are not fresh from a load. cases/khr/mul_add_operands.cpp names the forms.
#include "support/common.glsl"
#include "support/chain.glsl"

// Workgroup i has tile i of each operand, and writes tile i and perhaps tile 2 + i.
#define I gl_WorkGroupID.x

#if defined(IN_FUNCTION)
R_MATRIX multiply(const A_MATRIX a, B_MATRIX b, const C_MATRIX c) { return mul_add(a, b, c); }
#elif defined(FROM_GLOBALS)
A_MATRIX a;
B_MATRIX b;
C_MATRIX c;
#elif defined(FROM_STRUCT)
struct Operands {
  A_MATRIX a;
  B_MATRIX b;
  C_MATRIX c;
};
#endif

void main() {
#ifndef FROM_GLOBALS
  A_MATRIX a;
  B_MATRIX b;
  C_MATRIX c;
#endif
  LOAD_A(a, I);
  LOAD_B(b, I);
  LOAD_C(c, I);

#ifdef A_IS
  a = A_IS;
#endif
#ifdef B_IS
  b = B_IS;
#endif
#ifdef C_IS
  c = C_IS;
#endif

#if defined(FROM_ARRAYS)
  A_MATRIX as[2];
  B_MATRIX bs[2];
  C_MATRIX cs[2];
  for (uint k = 0; k < 2; ++k) {
    LOAD_A(as[k], k);
    LOAD_B(bs[k], k);
    LOAD_C(cs[k], k);
  }
  R_MATRIX r = mul_add(as[I], bs[I], cs[I]);
#elif defined(FROM_STRUCT)
  Operands all = Operands(a, b, c);
  R_MATRIX r = mul_add(all.a, all.b, all.c);
#elif defined(FROM_COMPONENTS)
  A_MATRIX a_copy;
  B_MATRIX b_copy;
  LOAD_A(a_copy, 1 - I);
  LOAD_B(b_copy, 1 - I);
  for (int n = 0; n < a.length(); ++n) a_copy[n] = a[n];
  for (int n = 0; n < b.length(); ++n) b_copy[n] = b[n];
  R_MATRIX r = mul_add(a_copy, b_copy, c);
#elif defined(IN_FUNCTION)
  R_MATRIX r = multiply(a, b, c);
#else
  R_MATRIX r = mul_add(a, b, c);
#endif
  STORE_R(r, I);

#ifdef C_SURVIVES
  STORE_R(c, 2 + I);
#endif
}
