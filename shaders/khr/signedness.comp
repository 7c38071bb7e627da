#version 460
// The one instruction OPCODE, from M to R, with a second operand if it is BINARY.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { R_T result[]; };

#ifdef BINARY
spirv_instruction(id = OPCODE) R_MATRIX instruction(M_MATRIX x, M_MATRIX y);
#else
spirv_instruction(id = OPCODE) R_MATRIX instruction(M_MATRIX x);
#endif

void main() {
  M_MATRIX x;
  LOAD_PLAIN(M, x, source, 0);
#ifdef BINARY
  M_MATRIX y;
  LOAD_PLAIN(M, y, source, 1);
  R_MATRIX r = instruction(x, y);
#else
  R_MATRIX r = instruction(x);
#endif
  STORE_PLAIN(R, r, result, 0);
}
