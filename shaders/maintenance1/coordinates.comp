#version 460
// Rebuilds a matrix component by component, fetching each from where the driver says that it lies.
#include "support/common.glsl"
#extension GL_EXT_cooperative_matrix_maintenance1 : require

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 1);
  for (int i = 0; i < m.length(); ++i) {
    const uvec2 at = coopMatGetCoordinateEXT(m, i);
    // real_coordinates.comp looks for those that lie outside.
    if (at.x < M_ROWS && at.y < M_COLS) m[i] = source[at.x * M_STRIDE + at.y];
  }
  STORE_PLAIN(M, m, result, 0);
}
