#version 460
// Independent multiply-adds on vectors, with no matrices.
#include "support/common.glsl"
#include "throughput/rounds.glsl"

layout(binding = 0) readonly buffer Starts { X_T starts[]; };
layout(binding = 1) readonly buffer Operands { X_T operands[]; };
layout(binding = 2) writeonly buffer Result { X_T result[]; };

void main() {
  VECTOR x[VECTORS];
  EACH(i, VECTORS) EACH(k, 4) x[i][k] = starts[(gl_LocalInvocationIndex * VECTORS + i) * 4 + k];
  EACH_ROUND {
    VECTOR factor = VECTOR(operands[2 * pass]);
    VECTOR term = VECTOR(operands[2 * pass + 1]);
    EACH_TURN EACH(n, STEPS) EACH(i, VECTORS) x[i] = MULTIPLY_ADD(x[i], factor, term);
  }
  if (!MADE_ALL_TURNS) return;
  X_T sum = X_T(0);
  EACH(i, VECTORS) EACH(k, 4) sum += x[i][k];
  result[gl_GlobalInvocationID.x] = sum;
}
