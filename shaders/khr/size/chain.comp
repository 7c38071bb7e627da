#version 460
// STEPS adds LENGTH products to one sum, in a straight line. cases/khr/compiler/size_chains.cpp has the steps.
#include "support/common.glsl"
#include "support/chain.glsl"

layout(push_constant) uniform Parameters { uint one; };

#define EACH_BELOW(count) MAIN_LOOP for (uint i = gl_LocalInvocationIndex; i < count; i += WORKGROUP_SIZE)

#ifdef WITH_SHARED
shared A_T shared_a[2 * A_ROWS * A_STRIDE];
shared B_T shared_b[2 * B_ROWS * B_STRIDE];
#endif

#ifdef WITH_CONVERSION
layout(binding = 4) readonly buffer BufferX { X_T x_data[]; };
spirv_instruction(id = CONVERSION) A_MATRIX convert(X_MATRIX x);
#endif

#ifdef WITH_FEEDBACK
shared R_T product[R_ROWS * R_STRIDE];
shared A_T narrowed[A_ROWS * A_STRIDE];

// `a` again, as the result of a multiply by the identity. WHOLE undoes any rounding error.
A_MATRIX fed_back(A_MATRIX a) {
  B_MATRIX identity;
  LOAD_B(identity, LENGTH + 1);
  R_MATRIX same = mul_add(a, identity, C_MATRIX(C_T(0)));
  STORE_PLAIN(R, same, product, 0);
  barrier();
  EACH_BELOW(A_ROWS * A_COLS) {
    narrowed[i / A_COLS * A_STRIDE + i % A_COLS] = A_T(WHOLE(product[i / A_COLS * R_STRIDE + i % A_COLS]));
  }
  barrier();
  LOAD_PLAIN(A, a, narrowed, 0);
  return a;
}
#endif

A_MATRIX returned_a(uint tile) {
  A_MATRIX a;
  LOAD_A(a, tile);
  return a;
}

void main() {
#ifdef WITH_SHARED
  EACH_BELOW(shared_a.length()) shared_a[i] = a_data[i];
  EACH_BELOW(shared_b.length()) shared_b[i] = b_data[i];
  barrier();
#endif
#ifdef WITH_CONVERSION
  X_MATRIX x;
#endif
  A_MATRIX a, held_a;
  B_MATRIX b, held_b;
  C_MATRIX sum;
  LOAD_A(held_a, 0);
  LOAD_B(held_b, 0);
  LOAD_C(sum, 0);
  STEPS
  STORE_R(sum, 0);
}
