// Y = X·Wᵀ, with both operands staged in shared memory as f16. Each subgroup owns a band of tokens, for which it keeps
// ACCUMULATORS matrices. The including shader defines how elements are reached:
//   float activation(uint token, uint column)
//   float weight(uint row, uint column)
//   void write_output(uint token, uint row, float value)
const uint TILE_TOKENS = SUBGROUPS * R_ROWS;
const uint TILE_ROWS = ACCUMULATORS * R_COLS;

shared float16_t staged_x[TILE_TOKENS * DEPTH];
shared float16_t staged_w[TILE_ROWS * DEPTH];
shared R_T staged_y[TILE_TOKENS * TILE_ROWS];

void staged_product(uint token_count, uint row_count, uint column_count) {
  uint first_token = gl_WorkGroupID.y * TILE_TOKENS, first_row = gl_WorkGroupID.x * TILE_ROWS;
  uint band = gl_SubgroupID * R_ROWS;
  R_MATRIX sums[ACCUMULATORS];
  [[unroll]] for (uint j = 0; j < ACCUMULATORS; ++j) sums[j] = R_MATRIX(R_T(0.0));

  for (uint first_column = 0; first_column < column_count; first_column += DEPTH) {
    COPY_LOOP for (uint i = gl_LocalInvocationIndex; i < TILE_TOKENS * DEPTH; i += WORKGROUP_SIZE) {
      uint token = first_token + i / DEPTH, column = first_column + i % DEPTH;
      staged_x[i] = float16_t(token < token_count && column < column_count ? activation(token, column) : 0.0);
    }
    COPY_LOOP for (uint i = gl_LocalInvocationIndex; i < TILE_ROWS * DEPTH; i += WORKGROUP_SIZE) {
      uint row = first_row + i / DEPTH, column = first_column + i % DEPTH;
      staged_w[i] = float16_t(row < row_count && column < column_count ? weight(row, column) : 0.0);
    }
    barrier();

    // Compile time grows steeply with the multiplies that a shader spells out, and a small K would need 16 or more.
#if DEPTH > 2 * A_COLS
    [[dont_unroll]]
#endif
    for (uint depth = 0; depth < DEPTH; depth += A_COLS) {
      A_MATRIX x_tile;
      coopMatLoad(x_tile, staged_x, band * DEPTH + depth, DEPTH, ROW_MAJOR);
      [[unroll]] for (uint j = 0; j < ACCUMULATORS; ++j) {
        B_MATRIX w_tile;
        coopMatLoad(w_tile, staged_w, j * R_COLS * DEPTH + depth, DEPTH, COLUMN_MAJOR);
        sums[j] = coopMatMulAdd(x_tile, w_tile, sums[j]);
      }
    }
    barrier();
  }

  [[unroll]] for (uint j = 0; j < ACCUMULATORS; ++j) {
    coopMatStore(sums[j], staged_y, band * TILE_ROWS + j * R_COLS, TILE_ROWS, ROW_MAJOR);
  }
  barrier();
  COPY_LOOP for (uint i = gl_LocalInvocationIndex; i < TILE_TOKENS * TILE_ROWS; i += WORKGROUP_SIZE) {
    uint token = first_token + i / TILE_ROWS, row = first_row + i % TILE_ROWS;
    if (token < token_count && row < row_count) write_output(token, row, float(staged_y[i]));
  }
}
