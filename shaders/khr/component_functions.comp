#version 460
// STEPS holds a STEP for each function of a component x, and of a number y that comes from outside.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };
layout(push_constant) uniform Parameters { M_T y; };

#define STEP(tile, function) \
  [[dont_unroll]] for (int i = 0; i < from.length(); ++i) { const M_T x = from[i]; to[i] = function; } \
  STORE_PLAIN(M, to, result, tile);

void main() {
  M_MATRIX from;
  LOAD_PLAIN(M, from, source, 0);
  M_MATRIX to = from;
  STEPS
}
