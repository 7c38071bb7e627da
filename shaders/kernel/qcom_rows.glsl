// Kernels in which invocation i of a subgroup holds row i of A and of the result, as arrays. Each subgroup owns a band
// of rows, and the workgroup one tile of columns. A subgroup beyond the last row still runs, and writes nothing.
#extension GL_QCOM_cooperative_matrix_conversion : require
#include "support/mul_add.glsl"

#define FIRST_COLUMN (gl_WorkGroupID.x * R_COLS)

uint own_row() { return (gl_WorkGroupID.y * SUBGROUPS + gl_SubgroupID) * R_ROWS + gl_SubgroupInvocationID; }
bool owns_row(uint rows) { return gl_SubgroupInvocationID < R_ROWS && own_row() < rows; }

// Makes `a` of `count` elements from `source[start]` on, and zeros after them.
#define GATHER(a, source, start, count)                                                          \
  {                                                                                              \
    A_T line[A_COLS];                                                                            \
    for (uint i = 0; i < A_COLS; ++i) line[i] = i < (count) ? A_T(source[(start) + i]) : A_T(0); \
    vectorToCoopmatQCOM(line, a);                                                                \
  }

// Writes as much of `sum` as lies inside a row-major matrix.
#define SCATTER(sum, target, rows, columns, stride)                                \
  {                                                                                \
    R_T line[R_COLS];                                                              \
    coopmatToVectorQCOM(sum, line);                                                \
    for (uint j = 0; j < R_COLS && FIRST_COLUMN + j < columns; ++j) {              \
      if (owns_row(rows)) target[own_row() * stride + FIRST_COLUMN + j] = line[j]; \
    }                                                                              \
  }
