#version 460
// C = A·B + bias in the type M_T, where each tile of A and B is contiguous. One subgroup makes one tile of C.
#define OWN_WORKGROUP_SIZE
#include "support/common.glsl"

layout(local_size_x_id = 0) in;
// Few devices have this default shape: only the specialized one counts.
layout(constant_id = 1) const uint TILE_M = 64;
layout(constant_id = 2) const uint TILE_N = 64;
layout(constant_id = 3) const uint TILE_K = 16;

layout(binding = 0) readonly buffer BufferA { M_T a[]; };
layout(binding = 1) readonly buffer BufferB { M_T b[]; };
layout(binding = 2) readonly buffer Bias { M_T bias[]; };
layout(binding = 3) writeonly buffer BufferC { M_T c[]; };
layout(binding = 4) uniform Sizes { uint m, n, k; };  // Multiples of the tile's.

void main() {
  uint i = gl_WorkGroupID.y, j = gl_WorkGroupID.x;
  if (i * TILE_M >= m || j * TILE_N >= n) return;

  // A stride of 0 repeats the bias in every row.
  coopmat<M_T, gl_ScopeSubgroup, TILE_M, TILE_N, gl_MatrixUseAccumulator> sum;
  coopMatLoad(sum, bias, j * TILE_N, 0, ROW_MAJOR);
  for (uint t = 0; t < k / TILE_K; ++t) {
    coopmat<M_T, gl_ScopeSubgroup, TILE_M, TILE_K, gl_MatrixUseA> left;
    coopmat<M_T, gl_ScopeSubgroup, TILE_K, TILE_N, gl_MatrixUseB> right;
    coopMatLoad(left, a, (i * (k / TILE_K) + t) * TILE_M * TILE_K, TILE_K, ROW_MAJOR);
    coopMatLoad(right, b, (t * (n / TILE_N) + j) * TILE_K * TILE_N, TILE_N, ROW_MAJOR);
    sum = coopMatMulAdd(left, right, sum);
  }
  coopMatStore(sum, c, i * TILE_M * n + j * TILE_N, n, ROW_MAJOR);
}
