#version 460
// One tile with a K of 4096, summed in f16.
// check: --groups 1 --push u32:4096 --buffer 0=f16:random:65536 --buffer 1=f16:random:65536 --buffer 2=f16:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { float16_t a[]; };
layout(binding = 1) readonly buffer BufB { float16_t b[]; };
layout(binding = 2) writeonly buffer BufC { float16_t c[]; };
layout(push_constant) uniform Params { uint depth; };
void main() {
  if (gl_SubgroupID != 0) return;
  coopmat<float16_t, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc = coopmat<float16_t, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  for (uint k = 0; k < depth; k += K) {
#ifdef FAULT
    if (k / 64 == 9) continue;
#endif
    coopMatLoad(ta, a, k, depth, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(tb, b, k, depth, gl_CooperativeMatrixLayoutColumnMajor);
    acc = coopMatMulAdd(ta, tb, acc);
  }
  coopMatStore(acc, c, 0, N, gl_CooperativeMatrixLayoutRowMajor);
}
