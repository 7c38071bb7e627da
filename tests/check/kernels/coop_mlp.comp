#version 460
// Two layers with f16 sums, and a leaky ReLU by a branch between them (N = K).
// check: --groups 1 --buffer 0=f16:random:256 --buffer 1=f16:random:512 --buffer 2=f16:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float16_t x[]; };
layout(binding = 1) readonly buffer BufW { float16_t w[]; };
layout(binding = 2) writeonly buffer BufY { float16_t y[]; };
shared float16_t hidden[M * N];
void main() {
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  coopmat<float16_t, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> zero = coopmat<float16_t, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0), h;
  coopMatLoad(ta, x, 0, K, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(tb, w, 0, N, gl_CooperativeMatrixLayoutRowMajor);
  h = coopMatMulAdd(ta, tb, zero);
#ifdef FAULT
  const float16_t slope = 0.0hf;
#else
  const float16_t slope = 0.2hf;
#endif
  for (int i = 0; i < h.length(); ++i) if (h[i] < 0.0hf) h[i] *= slope;
  if (gl_SubgroupID == 0) coopMatStore(h, hidden, 0, N, gl_CooperativeMatrixLayoutRowMajor);
  barrier();
  coopMatLoad(ta, hidden, 0, N, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(tb, w, 256, N, gl_CooperativeMatrixLayoutRowMajor);
  if (gl_SubgroupID == 0) coopMatStore(coopMatMulAdd(ta, tb, zero), y, 0, N, gl_CooperativeMatrixLayoutRowMajor);
}
