// One workgroup's tile of A·B, by way of shared memory. The including shader includes tiled_operands.glsl, and defines:
//   A_WORD read_a(uint row, uint word), B_WORD read_b(uint column, uint word)
//   void write_result(uint row, uint column, R_T value)
// Rows and columns count from the tile. In place of the last, it may define OWN_FINISH and a `finish` like the one here.
#include "support/mul_add.glsl"

const uint STEP = A_COLS / LANES;  // All three count words.
const uint DEPTH = 2 * STEP;
const uint STRIDE = DEPTH + PADDING;

shared A_WORD staged_a[(DOUBLE_BUFFER ? 2 : 1) * TILE_M * STRIDE];
shared B_WORD staged_b[DOUBLE_BUFFER ? 2 * TILE_N * STRIDE : TILE_N * STRIDE];

// Each invocation's share of a slice.
const uint A_SHARE = (TILE_M * DEPTH + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE;
const uint B_SHARE = (TILE_N * DEPTH + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE;
A_WORD ahead_a[PREFETCH ? A_SHARE : 1];
B_WORD ahead_b[PREFETCH ? B_SHARE : 1];

// Runs `action` for word q of that share, which is word i of a slice of `lines` lines.
#define EACH_WORD(share, lines, action) \
  INNER_LOOP for (uint q = 0; q < share; ++q) { \
    const uint i = q * WORKGROUP_SIZE + gl_LocalInvocationIndex; \
    if (lines * DEPTH % WORKGROUP_SIZE == 0 || i < lines * DEPTH) action; \
  }
#define PLACE(side, lines) ((side * lines + i / DEPTH) * STRIDE + i % DEPTH)

void stage(uint first_word, uint side) {
  EACH_WORD(A_SHARE, TILE_M, staged_a[PLACE(side, TILE_M)] = read_a(i / DEPTH, first_word + i % DEPTH))
  EACH_WORD(B_SHARE, TILE_N, staged_b[PLACE(side, TILE_N)] = read_b(i / DEPTH, first_word + i % DEPTH))
}

void prefetch(uint first_word) {
  EACH_WORD(A_SHARE, TILE_M, ahead_a[q] = read_a(i / DEPTH, first_word + i % DEPTH))
  EACH_WORD(B_SHARE, TILE_N, ahead_b[q] = read_b(i / DEPTH, first_word + i % DEPTH))
}

void stage_prefetched(uint side) {
  EACH_WORD(A_SHARE, TILE_M, staged_a[PLACE(side, TILE_M)] = ahead_a[q])
  EACH_WORD(B_SHARE, TILE_N, staged_b[PLACE(side, TILE_N)] = ahead_b[q])
}

#ifndef OWN_FINISH
void finish(R_MATRIX sum, uint first_row, uint first_column) {
  stage_result(sum);
  MAIN_LOOP for (uint i = gl_SubgroupInvocationID; i < RESULT_SIZE; i += SUBGROUP_SIZE) {
    write_result(first_row + i / R_COLS, first_column + i % R_COLS, STAGED_RESULT(0, i));
  }
}
#endif

// Over the words of K from `first_word`, which starts a slice, to the end of the slice that holds `end_word` - 1.
void tiled_product(uint first_word, uint end_word) {
  const uint band = gl_SubgroupID * R_ROWS;
  R_MATRIX sums[ACCUMULATORS];
  [[unroll]] for (uint j = 0; j < ACCUMULATORS; ++j) sums[j] = R_MATRIX(R_T(0));

  uint side = 0;
  if (PREFETCH) prefetch(first_word);
  if (!PREFETCH && DOUBLE_BUFFER) stage(first_word, side);
  MAIN_LOOP for (uint word = first_word; word < end_word; word += DEPTH) {
    if (PREFETCH) stage_prefetched(side);
    if (!PREFETCH && !DOUBLE_BUFFER) stage(word, side);
    barrier();
    if (word + DEPTH < end_word) {
      if (PREFETCH) prefetch(word + DEPTH);
      if (!PREFETCH && DOUBLE_BUFFER) stage(word + DEPTH, 1 - side);
    }
    INNER_LOOP for (uint depth = 0; depth < DEPTH; depth += STEP) {
      A_MATRIX x;
      coopMatLoad(x, staged_a, (side * TILE_M + band) * STRIDE + depth, STRIDE, ROW_MAJOR);
      [[unroll]] for (uint j = 0; j < ACCUMULATORS; ++j) {
        B_MATRIX y;
        coopMatLoad(y, staged_b, (side * TILE_N + j * R_COLS) * STRIDE + depth, STRIDE, COLUMN_MAJOR);
#ifdef C_IS_R
        sums[j] = mul_add(x, y, sums[j]);
#else
        sums[j] += mul_add(x, y, C_MATRIX(C_T(0)));
#endif
      }
    }
    // With two sides, the next turn's barrier is soon enough.
    if (DOUBLE_BUFFER) side = 1 - side;
    else barrier();
  }
  [[unroll]] for (uint j = 0; j < ACCUMULATORS; ++j) finish(sums[j], band, j * R_COLS);
}
