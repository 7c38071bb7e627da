#version 460
// Every invocation replaces each of its components x by -2x. Which components it has is the driver's choice.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };

// WIDE_T is M_T, or float for the types that have no arithmetic.
M_T changed(M_T x) { return M_T(WIDE_T(x) * WIDE_T(-2)); }

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
  const int count = m.length();
  CHANGE_ALL
  STORE_PLAIN(M, m, result, 0);
}
