#version 460
// Each invocation reports 1, plus the number of its components whose coordinates lie outside the matrix.
#include "support/common.glsl"
#extension GL_EXT_cooperative_matrix_maintenance1 : require

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { uint reports[]; };

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
  uint report = 1;
  for (int i = 0; i < m.length(); ++i) {
    const uvec2 at = coopMatGetCoordinateEXT(m, i);
    if (at.x >= M_ROWS || at.y >= M_COLS) ++report;
  }
  reports[gl_LocalInvocationIndex] = report;
}
