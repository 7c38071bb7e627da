#version 460
// Two products with the same A, joined by SwiGLU.
// check: --groups 1 --buffer 0=f16:random:512 --buffer 1=f16:random:1024 --buffer 2=f32:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufA { float16_t a[]; };
layout(binding = 1) readonly buffer BufW { float16_t w[]; };
layout(binding = 2) writeonly buffer BufC { float c[]; };
#define Acc coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>
void main() {
  if (gl_SubgroupID != 0) return;
  Acc gate = Acc(0), up = Acc(0);
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> ta;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> tb;
  for (uint k = 0; k < 32; k += K) {
    coopMatLoad(ta, a, k, 32, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(tb, w, k, 64, gl_CooperativeMatrixLayoutColumnMajor);
    gate = coopMatMulAdd(ta, tb, gate);
    coopMatLoad(tb, w, 32 + k, 64, gl_CooperativeMatrixLayoutColumnMajor);
#ifdef FAULT
    if (k != 0)
#endif
    up = coopMatMulAdd(ta, tb, up);
  }
  for (int i = 0; i < gate.length(); ++i) gate[i] = gate[i] / (1.0 + exp(-gate[i]));
  coopMatStore(gate * up, c, 0, N, gl_CooperativeMatrixLayoutRowMajor);
}
