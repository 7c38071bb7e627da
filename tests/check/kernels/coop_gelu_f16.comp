#version 460
// A product with f32 sums, GELU on each element, and an f16 result.
// check: --groups 1 --buffer 0=f16:random:1024 --buffer 1=f16:random:1024 --buffer 2=f16:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { float16_t a[]; };
layout(binding = 1) readonly buffer BufB { float16_t b[]; };
layout(binding = 2) writeonly buffer BufC { float16_t c[]; };
float gelu(float v) { return 0.5 * v * (1.0 + tanh(0.79788456 * (v + 0.044715 * v * v * v))); }
void main() {
  if (gl_SubgroupID != 0) return;
  coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc = coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  for (uint k = 0; k < 64; k += K) {
#ifdef FAULT
    if (k == 32) continue;
#endif
    coopMatLoad(ta, a, k, 64, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(tb, b, k * N, N, gl_CooperativeMatrixLayoutRowMajor);
    acc = coopMatMulAdd(ta, tb, acc);
  }
  for (int i = 0; i < acc.length(); ++i) acc[i] = gelu(acc[i]);
  coopMatStore(coopmat<float16_t, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(acc), c, 0, N, gl_CooperativeMatrixLayoutRowMajor);
}
