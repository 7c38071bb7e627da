#version 460
// STEPS holds a STEP for each function of a component x, and of a number y that comes from outside.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };
layout(push_constant) uniform Parameters { M_T y; };

#define APPLY(function) \
  [[dont_unroll]] for (int i = 0; i < from.length(); ++i) { const M_T x = from[i]; to[i] = function; }
#ifdef LEAN
// The steps share one store.
#define STEP(tile, function) case tile: APPLY(function) break;
#else
#define STEP(tile, function) APPLY(function) STORE_PLAIN(M, to, result, tile);
#endif

void main() {
  M_MATRIX from;
  LOAD_PLAIN(M, from, source, 0);
  M_MATRIX to = from;
#ifdef LEAN
  [[dont_unroll]] for (uint tile = 0; tile < STEP_COUNT; ++tile) {
    switch (tile) { STEPS }
    STORE_PLAIN(M, to, result, tile);
  }
#else
  STEPS
#endif
}
