#version 460
// R = C + the sum of a[i]·b[i]. A, B and R pass through shared memory, each in the layout that a push constant names.
#include "support/common.glsl"
#include "support/chain.glsl"

struct Place { uint by_columns, stride; };
layout(push_constant) uniform Parameters { uint steps; Place a_place, b_place, r_place; };

shared A_T staged_a[A_ROOM];
shared B_T staged_b[B_ROOM];
shared R_T staged_r[R_ROOM];

#define EACH_ELEMENT(P) for (uint i = gl_LocalInvocationIndex; i < P##_ROWS * P##_COLS; i += WORKGROUP_SIZE)
#define PLAIN(P, tile) (((tile) * P##_ROWS + i / P##_COLS) * P##_STRIDE + i % P##_COLS)
#define STAGED(P, place) \
  (place.by_columns != 0 ? i % P##_COLS * place.stride + i / P##_COLS : i / P##_COLS * place.stride + i % P##_COLS)
// An instruction's layout must be a constant.
#define ACCESS(instruction, m, array, place) \
  if (place.by_columns != 0) instruction(m, array, 0, place.stride, COLUMN_MAJOR); \
  else instruction(m, array, 0, place.stride, ROW_MAJOR)

void main() {
  R_MATRIX sum;
  LOAD_C(sum, 0);
  MAIN_LOOP for (uint step = 0; step < steps; ++step) {
    EACH_ELEMENT(A) staged_a[STAGED(A, a_place)] = a_data[PLAIN(A, step)];
    EACH_ELEMENT(B) staged_b[STAGED(B, b_place)] = b_data[PLAIN(B, step)];
    barrier();
    A_MATRIX a;
    B_MATRIX b;
    ACCESS(coopMatLoad, a, staged_a, a_place);
    ACCESS(coopMatLoad, b, staged_b, b_place);
    sum = mul_add(a, b, sum);
    barrier();
  }
  ACCESS(coopMatStore, sum, staged_r, r_place);
  barrier();
  EACH_ELEMENT(R) result[PLAIN(R, 0)] = staged_r[STAGED(R, r_place)];
}
