#version 460
// Makes R, of another use, from M or with TRANSPOSE from its transpose.
#include "support/common.glsl"
#include "nv2/dialect.glsl"

#ifdef OPCODE
// One instruction, where a constructor would go by way of a matrix type that need not be advertised.
spirv_instruction(extensions = ["SPV_EXT_cooperative_matrix_maintenance1"], capabilities = [5429], id = OPCODE)
R_MATRIX convert(M_MATRIX m);
#endif

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
  R_MATRIX r;
#ifdef TRANSPOSE
  transpose_matrix(r, m);
#elif defined(OPCODE)
  r = convert(m);
#else
  r = R_MATRIX(m);
#endif
  STORE_PLAIN(R, r, result, 0);
}
