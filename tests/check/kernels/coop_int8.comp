#version 460
// An int8 product with int32 sums.
// check: --groups 2 --buffer 0=s8:random:4096 --buffer 1=s8:random:2048 --buffer 2=s32:zero:512
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { int8_t a[]; };
layout(binding = 1) readonly buffer BufB { int8_t b[]; };
layout(binding = 2) writeonly buffer BufC { int c[]; };
void main() {
  if (gl_SubgroupID != 0) return;
  coopmat<int, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc = coopmat<int, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
  coopmat<int8_t, gl_ScopeSubgroup, M, K8, gl_MatrixUseA> ta;
  coopmat<int8_t, gl_ScopeSubgroup, K8, N, gl_MatrixUseB> tb;
  for (uint k = 0; k < 128; k += K8) {
#ifdef FAULT
    if (k == 64) continue;
#endif
    coopMatLoad(ta, a, gl_WorkGroupID.x * M * 128 + k, 128, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(tb, b, k, 128, gl_CooperativeMatrixLayoutColumnMajor);
    acc = coopMatMulAdd(ta, tb, acc);
  }
  coopMatStore(acc, c, gl_WorkGroupID.x * M * N, N, gl_CooperativeMatrixLayoutRowMajor);
}
