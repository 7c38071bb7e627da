#version 460
// Fills a matrix with a scalar and stores it in LAYOUT, with no load that could hide a fault of the store.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T value[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };
layout(push_constant) uniform Parameters { uint stride; };

void main() {
  M_MATRIX m = M_MATRIX(value[0]);
  coopMatStore(m, result, 0, stride, LAYOUT);
}
