#version 460
// A 32x32x64 product with f32 sums; subgroups share out the tiles.
// check: --groups 1 --buffer 0=f16:random:2048 --buffer 1=f16:random:2048 --buffer 2=f32:zero:1024
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { float16_t a[]; };
layout(binding = 1) readonly buffer BufB { float16_t b[]; };
layout(binding = 2) writeonly buffer BufC { float c[]; };
void main() {
  for (uint tile = gl_SubgroupID; tile < (32 / M) * (32 / N); tile += gl_NumSubgroups) {
    uint row = tile / (32 / N) * M, col = tile % (32 / N) * N;
    coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc = coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
    coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
    coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
    for (uint k = 0; k < 64; k += K) {
#ifdef FAULT
      if (tile == 1 && k == K) continue;
#endif
      coopMatLoad(ta, a, row * 64 + k, 64, gl_CooperativeMatrixLayoutRowMajor);
      coopMatLoad(tb, b, k * 32 + col, 32, gl_CooperativeMatrixLayoutRowMajor);
      acc = coopMatMulAdd(ta, tb, acc);
    }
    coopMatStore(acc, c, row * 32 + col, 32, gl_CooperativeMatrixLayoutRowMajor);
  }
}
