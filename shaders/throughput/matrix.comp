#version 460
// A grid of independent accumulators, whose operands stay in registers.
#include "support/common.glsl"
#include "support/chain.glsl"
#include "throughput/rounds.glsl"

void main() {
  C_MATRIX sums[ROWS][COLUMNS];
  EACH(i, ROWS) EACH(j, COLUMNS) sums[i][j] = C_MATRIX(C_T(0));
  EACH_ROUND {
    A_MATRIX a[ROWS];
    B_MATRIX b[COLUMNS];
    EACH(i, ROWS) LOAD_A(a[i], pass * COLUMNS + i);
    EACH(j, COLUMNS) LOAD_B(b[j], pass * COLUMNS + j);
    EACH_TURN EACH(i, ROWS) EACH(j, COLUMNS) sums[i][j] = mul_add(a[i], b[j], sums[i][j]);
  }
  if (!MADE_ALL_TURNS) return;
  // By components, since not every accumulator has arithmetic.
  C_MATRIX total;
  LOAD_C(total, 0);
  for (int e = 0; e < total.length(); ++e) {
    SUM_T sum = SUM_T(total[e]);
    EACH(i, ROWS) EACH(j, COLUMNS) sum += SUM_T(sums[i][j][e]);
    total[e] = C_T(sum);
  }
  STORE_R(total, INSTANCES == 1 ? gl_WorkGroupID.x : gl_WorkGroupID.x * INSTANCES + gl_SubgroupID);
}
