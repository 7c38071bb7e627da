#version 460
// The subgroups take the steps of K in turn, and then add their sums pairwise through shared memory.
#include "support/common.glsl"
#include "support/chain.glsl"

layout(push_constant) uniform Parameters { uint steps; };
shared R_T partial[SUBGROUPS * R_ROWS * R_STRIDE];

void main() {
  R_MATRIX sum = R_MATRIX(R_T(0));
  if (gl_SubgroupID == 0) LOAD_C(sum, 0);
  MAIN_LOOP for (uint step = gl_SubgroupID; step < steps; step += SUBGROUPS) {
    A_MATRIX a;
    B_MATRIX b;
    LOAD_A(a, step);
    LOAD_B(b, step);
    sum = mul_add(a, b, sum);
  }
  for (uint left = SUBGROUPS / 2; left > 0; left /= 2) {
    if (gl_SubgroupID >= left && gl_SubgroupID < 2 * left) STORE_PLAIN(R, sum, partial, gl_SubgroupID);
    barrier();
    if (gl_SubgroupID < left) {
      R_MATRIX other;
      LOAD_PLAIN(R, other, partial, gl_SubgroupID + left);
      sum = sum + other;
    }
  }
  if (gl_SubgroupID == 0) STORE_R(sum, 0);
}
