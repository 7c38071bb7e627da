#version 460
// One tile of attention: scores, a softmax in shared memory, then values (N = K).
// check: --groups 1 --buffer 0=f16:random:768 --buffer 1=f32:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufQkv { float16_t qkv[]; };
layout(binding = 1) writeonly buffer BufO { float o[]; };
shared float s[M * N];
shared float16_t p[M * N];
void main() {
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> zero = coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
  coopMatLoad(ta, qkv, 0, K, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(tb, qkv, 256, K, gl_CooperativeMatrixLayoutColumnMajor);
  if (gl_SubgroupID == 0) coopMatStore(coopMatMulAdd(ta, tb, zero) * inversesqrt(float(K)), s, 0, N, gl_CooperativeMatrixLayoutRowMajor);
  barrier();
  if (gl_LocalInvocationID.x < M) {
    uint r = gl_LocalInvocationID.x * N;
    float m = s[r], sum = 0.0;
    for (uint j = 1; j < N; ++j) m = max(m, s[r + j]);
    for (uint j = 0; j < N; ++j) sum += exp(s[r + j] - m);
#ifdef FAULT
    sum -= exp(s[r] - m);
#endif
    for (uint j = 0; j < N; ++j) p[r + j] = float16_t(exp(s[r + j] - m) / sum);
  }
  barrier();
  coopMatLoad(ta, p, 0, N, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(tb, qkv, 512, N, gl_CooperativeMatrixLayoutRowMajor);
  if (gl_SubgroupID == 0) coopMatStore(coopMatMulAdd(ta, tb, zero), o, 0, N, gl_CooperativeMatrixLayoutRowMajor);
}
