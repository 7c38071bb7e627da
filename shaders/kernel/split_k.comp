#version 460
// Workgroups in z take `share` words of K each. They write a plane of R each, or with ATOMIC add to the first.
#include "support/common.glsl"

#define MORE_PARAMETERS uint share;
#include "kernel/tiled_operands.glsl"

void write_result(uint row, uint column, R_T value) {
  if (FIRST_ROW + row >= m || FIRST_COLUMN + column >= n) return;
  const uint at = (FIRST_ROW + row) * n + FIRST_COLUMN + column;
#ifdef ATOMIC
  atomicAdd(r[at], value);
#else
  r[gl_WorkGroupID.z * m * n + at] = value;
#endif
}

#define read_a plain_a
#define read_b plain_b
#include "kernel/tiled_product.glsl"

void main() { tiled_product(gl_WorkGroupID.z * share, min(K_WORDS, (gl_WorkGroupID.z + 1) * share)); }
