#version 460
// One tile with a K of 4096, loaded through uvec4 and summed in f32.
// check: --groups 1 --buffer 0=f16:random:65536 --buffer 1=f16:random:65536 --buffer 2=f32:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { uvec4 a[]; };
layout(binding = 1) readonly buffer BufB { uvec4 b[]; };
layout(binding = 2) writeonly buffer BufC { float c[]; };
void main() {
  if (gl_SubgroupID != 0) return;
  coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc = coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  for (uint k = 0; k < 4096; k += K) {
#ifdef FAULT
    if (k == 1024) continue;
#endif
    coopMatLoad(ta, a, k / 8, 512, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(tb, b, k / 8, 512, gl_CooperativeMatrixLayoutColumnMajor);
    acc = coopMatMulAdd(ta, tb, acc);
  }
  coopMatStore(acc, c, 0, N, gl_CooperativeMatrixLayoutRowMajor);
}
