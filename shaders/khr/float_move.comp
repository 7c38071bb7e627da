#version 460
// Moves a matrix from each layout into the other.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Rows { M_T rows[]; };
layout(binding = 1) readonly buffer Columns { M_T columns[]; };
layout(binding = 2) writeonly buffer ToColumns { M_T to_columns[]; };
layout(binding = 3) writeonly buffer ToRows { M_T to_rows[]; };

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, rows, 0);
  coopMatStore(m, to_columns, 0, COLUMN_STRIDE, COLUMN_MAJOR);
  coopMatLoad(m, columns, 0, COLUMN_STRIDE, COLUMN_MAJOR);
  STORE_PLAIN(M, m, to_rows, 0);
}
