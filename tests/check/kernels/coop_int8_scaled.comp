#version 460
// An int8 product, scaled by row and by column through shared memory.
// check: --groups 1 --buffer 0=s8:random:1024 --buffer 1=s8:random:1024 --buffer 2=f32:random:32 --buffer 3=f32:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { int8_t a[]; };
layout(binding = 1) readonly buffer BufB { int8_t b[]; };
layout(binding = 2) readonly buffer BufScale { float scale[]; };
layout(binding = 3) writeonly buffer BufC { float c[]; };
shared int sums[M * N];
void main() {
  if (gl_SubgroupID == 0) {
    coopmat<int, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc = coopmat<int, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
    coopmat<int8_t, gl_ScopeSubgroup, M, K8, gl_MatrixUseA> ta;
    coopmat<int8_t, gl_ScopeSubgroup, K8, N, gl_MatrixUseB> tb;
    for (uint k = 0; k < 64; k += K8) {
      coopMatLoad(ta, a, k, 64, gl_CooperativeMatrixLayoutRowMajor);
      coopMatLoad(tb, b, k, 64, gl_CooperativeMatrixLayoutColumnMajor);
      acc = coopMatMulAdd(ta, tb, acc);
    }
#ifdef FAULT
    acc = acc / coopmat<int, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(256) * 256;
#endif
    coopMatStore(acc, sums, 0, N, gl_CooperativeMatrixLayoutRowMajor);
  }
  barrier();
  for (uint i = gl_LocalInvocationID.x; i < M * N; i += 64) c[i] = float(sums[i]) * scale[i / N] * scale[16 + i % N];
}
