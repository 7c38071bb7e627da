#version 460
// A product with 4-bit weights, dequantized into shared memory at each step.
// check: --groups 1 --buffer 0=f16:random:1024 --buffer 1=u32:random:128 --buffer 2=f16:random:16 --buffer 3=f32:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { float16_t a[]; };
layout(binding = 1) readonly buffer BufQ { uint q[]; };
layout(binding = 2) readonly buffer BufScale { float16_t scale[]; };
layout(binding = 3) writeonly buffer BufC { float c[]; };
shared float16_t stage[K * N];
void main() {
  coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc = coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  for (uint k = 0; k < 64; k += K) {
    for (uint i = gl_LocalInvocationID.x; i < K * N; i += 64) {
      uint n = i / K, j = n * 64 + k + i % K;
      stage[i] = float16_t(int((q[j / 8] >> (j % 8 * 4)) & 15u) - 8) * scale[n];
#ifdef FAULT
      if (j % 64 == 33) stage[i] = 0.0hf;
#endif
    }
    barrier();
    coopMatLoad(ta, a, k, 64, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(tb, stage, 0, K, gl_CooperativeMatrixLayoutColumnMajor);
    acc = coopMatMulAdd(ta, tb, acc);
    barrier();
  }
  if (gl_SubgroupID == 0) coopMatStore(acc, c, 0, N, gl_CooperativeMatrixLayoutRowMajor);
}
