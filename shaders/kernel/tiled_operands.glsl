// The tile and the buffers of tiled_product.glsl; cases/kernel/tiling.cpp defines the macros. A is m×k and B is n×k. They
// are staged in words of LANES components, and a slice of K is two matrices deep.
//
// The including shader may define MORE_PARAMETERS as further push constants, and RESULT_T.

#ifdef SPECIALIZED
// No case has these defaults. Some give a smaller tile than is asked for, and some a larger one.
layout(constant_id = 0) const uint BANDS = 1;
layout(constant_id = 1) const uint ACCUMULATORS = 3;
layout(constant_id = 2) const bool PREFETCH = false;
layout(constant_id = 3) const bool DOUBLE_BUFFER = true;
#endif

// Each subgroup owns a band of rows, for which it keeps ACCUMULATORS matrices side by side.
const uint TILE_M = BANDS * R_ROWS;
const uint TILE_N = ACCUMULATORS * R_COLS;
#define FIRST_ROW (gl_WorkGroupID.y * TILE_M)
#define FIRST_COLUMN (gl_WorkGroupID.x * TILE_N)

#ifndef MORE_PARAMETERS
#define MORE_PARAMETERS
#endif
#ifndef RESULT_T
#define RESULT_T R_T
#endif

layout(binding = 0) readonly buffer BufferA { A_SOURCE a[]; };
layout(binding = 1) readonly buffer BufferB { B_SOURCE b[]; };
layout(binding = 2) buffer BufferR { RESULT_T r[]; };
// k counts the elements of those arrays. A row is followed by one that must not be used.
layout(push_constant) uniform Parameters { uint m, n, k; MORE_PARAMETERS };

// READ_WORD is a word of a row of A or B. It is zero beyond k, and if the row does not exist.
#ifdef FROM_COMPONENTS
#define K_WORDS ((k + 3) / 4)
#define COMPONENT(P, array, exists, row, at) ((exists) && (at) < k ? array[(row) * (k + 1) + (at)] : P##_T(0))
#define READ_WORD(P, array, exists, row, word) \
  P##_WORD(COMPONENT(P, array, exists, row, 4 * word), COMPONENT(P, array, exists, row, 4 * word + 1), \
           COMPONENT(P, array, exists, row, 4 * word + 2), COMPONENT(P, array, exists, row, 4 * word + 3))
#else
#define K_WORDS k
#ifdef PACK_HALVES
#define TO_WORD(P, value) packHalf2x16(value)
#else
#define TO_WORD(P, value) P##_WORD(value)
#endif
#define READ_WORD(P, array, exists, row, word) \
  ((exists) && word < k ? TO_WORD(P, array[(row) * (k + 1) + word]) : P##_WORD(0))
#endif

// For the shaders whose operand is a plain matrix. `row` and `column` count from the workgroup's tile.
A_WORD plain_a(uint row, uint word) { return READ_WORD(A, a, FIRST_ROW + row < m, FIRST_ROW + row, word); }
B_WORD plain_b(uint column, uint word) { return READ_WORD(B, b, FIRST_COLUMN + column < n, FIRST_COLUMN + column, word); }

// Where each subgroup puts a finished matrix, so that single invocations can reach its elements.
const uint RESULT_SIZE = R_ROWS * R_COLS;
shared R_T staged_r[BANDS * RESULT_SIZE];

#define STAGED_RESULT(row, column) staged_r[gl_SubgroupID * RESULT_SIZE + (row) * R_COLS + (column)]

void stage_result(R_MATRIX sum) {
  controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
  coopMatStore(sum, staged_r, gl_SubgroupID * RESULT_SIZE, R_COLS, ROW_MAJOR);
  controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}

void plain_result(uint row, uint column, RESULT_T value) {
  if (FIRST_ROW + row < m && FIRST_COLUMN + column < n) r[(FIRST_ROW + row) * n + FIRST_COLUMN + column] = value;
}
