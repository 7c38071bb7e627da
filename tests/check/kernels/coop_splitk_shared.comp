#version 460
// Subgroups split K, and their tiles are added in shared memory.
// check: --groups 1 --buffer 0=f16:random:2048 --buffer 1=f16:random:2048 --buffer 2=f32:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { float16_t a[]; };
layout(binding = 1) readonly buffer BufB { float16_t b[]; };
layout(binding = 2) writeonly buffer BufC { float c[]; };
shared float part[8 * M * N];
void main() {
  coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> acc = coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  for (uint k = gl_SubgroupID * K; k < 128; k += gl_NumSubgroups * K) {
#ifdef FAULT
    if (k == 48) continue;
#endif
    coopMatLoad(ta, a, k, 128, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(tb, b, k * N, N, gl_CooperativeMatrixLayoutRowMajor);
    acc = coopMatMulAdd(ta, tb, acc);
  }
  coopMatStore(acc, part, gl_SubgroupID * M * N, N, gl_CooperativeMatrixLayoutRowMajor);
  barrier();
  for (uint i = gl_LocalInvocationID.x; i < M * N; i += 64) {
    float sum = 0.0;
    for (uint s = 0; s < gl_NumSubgroups; ++s) sum += part[s * M * N + i];
    c[i] = sum;
  }
}
