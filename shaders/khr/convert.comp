#version 460
// Converts M to R by the one instruction OPCODE, or else with saturation into an 8-bit float.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { R_T result[]; };

#ifdef OPCODE
spirv_instruction(id = OPCODE) R_MATRIX convert(M_MATRIX m);
#endif

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
  R_MATRIX r;
#ifdef OPCODE
  r = convert(m);
#else
  saturatedConvertEXT(r, m);
#endif
  STORE_PLAIN(R, r, result, 0);
}
