#version 460
// C += A * B, in place.
// check: --groups 2 --buffer 0=f16:random:1024 --buffer 1=f16:random:512 --buffer 2=f32:random:512
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { float16_t a[]; };
layout(binding = 1) readonly buffer BufB { float16_t b[]; };
layout(binding = 2) buffer BufC { float c[]; };
void main() {
  if (gl_SubgroupID != 0) return;
  coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc;
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  coopMatLoad(acc, c, gl_WorkGroupID.x * M * N, N, gl_CooperativeMatrixLayoutRowMajor);
  for (uint k = 0; k < 32; k += K) {
#ifdef FAULT
    if (gl_WorkGroupID.x == 1 && k == 0) continue;
#endif
    coopMatLoad(ta, a, gl_WorkGroupID.x * M * 32 + k, 32, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(tb, b, k * N, N, gl_CooperativeMatrixLayoutRowMajor);
    acc = coopMatMulAdd(ta, tb, acc);
  }
  coopMatStore(acc, c, gl_WorkGroupID.x * M * N, N, gl_CooperativeMatrixLayoutRowMajor);
}
