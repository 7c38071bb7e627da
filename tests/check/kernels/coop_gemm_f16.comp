#version 460
// A times B transposed, with f16 sums over a K of 64.
// check: --groups 2,2 --buffer 0=f16:random:2048 --buffer 1=f16:random:2048 --buffer 2=f16:zero:1024
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { float16_t a[]; };
layout(binding = 1) readonly buffer BufB { float16_t b[]; };
layout(binding = 2) writeonly buffer BufC { float16_t c[]; };
void main() {
  if (gl_SubgroupID != 0) return;
  uint row = gl_WorkGroupID.y * M, col = gl_WorkGroupID.x * N;
  coopmat<float16_t, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc = coopmat<float16_t, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  [[unroll]] for (uint k = 0; k < 64; k += K) {
#ifdef FAULT
    if (k == K) continue;
#endif
    coopMatLoad(ta, a, row * 64 + k, 64, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(tb, b, col * 64 + k, 64, gl_CooperativeMatrixLayoutColumnMajor);
    acc = coopMatMulAdd(ta, tb, acc);
  }
  coopMatStore(acc, c, row * 32 + col, 32, gl_CooperativeMatrixLayoutRowMajor);
}
