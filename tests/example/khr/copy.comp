#version 460
// Loads a matrix in LAYOUT, and stores it in the plain form.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };
layout(push_constant) uniform Parameters { uint stride; };

void main() {
  M_MATRIX m;
  coopMatLoad(m, source, 0, stride, LAYOUT);
  STORE_PLAIN(M, m, result, 0);
}
