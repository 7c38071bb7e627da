#version 460
// The Q6_K product with no matrices: one invocation makes one output.
#include "support/common.glsl"

#include "kernel/q6k_operands.glsl"

void main() {
  uint token = gl_GlobalInvocationID.y, row = gl_GlobalInvocationID.x;
  if (token >= tokens || row >= rows) return;
  float sum = 0.0;
  for (uint column = 0; column < columns; ++column) sum += weight(row, column) * activation(token, column);
  write_output(token, row, sum);
}
