#version 460
// Y = X·Wᵀ through tensor loads that decode W and narrow X. The workgroup is one scope instance, and makes one tile.
// With WEIGHTS_ARE_A it computes Yᵀ = W·Xᵀ. Y_MATRIX is the f32 form of R_MATRIX.
#include "support/common.glsl"
#extension GL_NV_cooperative_matrix2 : require
#ifdef LANES
#extension GL_NV_cooperative_matrix_decode_vector : require
#extension GL_EXT_long_vector : require
#endif

#include "kernel/clamped_tensor.glsl"
#include "kernel/product_operands.glsl"

#include "kernel/decoded_weights.glsl"

// Few devices have f32 operands, so X is narrowed as it is loaded.
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Activation { float value; };
float16_t narrow(const in Activation activation, const in uint block_at[2], const in uint element_at[2]) {
  return float16_t(activation.value);
}

#ifdef WEIGHTS_ARE_A
const uint TILE_TOKENS = R_COLS, TILE_ROWS = R_ROWS;
#else
const uint TILE_TOKENS = R_ROWS, TILE_ROWS = R_COLS;
#endif

void main() {
  uint first_token = gl_WorkGroupID.y * TILE_TOKENS, first_row = gl_WorkGroupID.x * TILE_ROWS;
  uint w_start = (w_place.start + row_offset(w_place, own_batch(w_batches), 0)) / 4;
  uint x_start = x_place.start + row_offset(x_place, own_batch(x_batches), 0) / 4;
  uint y_start = y_place.start + row_offset(y_place, gl_WorkGroupID.z, 0) / 4;
  CLAMPED w_tensor = shaped(setTensorLayoutBlockSizeNV(NEW_CLAMPED, 1, BLOCK_WEIGHTS), rows, columns,
                            w_place.row_stride / BLOCK_BYTES);
  CLAMPED x_tensor = tensor(tokens, columns, x_place.row_stride / 4);
  CLAMPED y_tensor = tensor(tokens, rows, y_place.row_stride / 4);
  tensorViewNV<2, false, 1, 0> transposing = createTensorViewNV(2, false, 1, 0);

  R_MATRIX sum = R_MATRIX(R_T(0.0));
  MAIN_LOOP for (uint column = 0; column < columns; column += A_COLS) {
    CLAMPED w_tile = sliceTensorLayoutNV(w_tensor, first_row, TILE_ROWS, column, A_COLS);
    CLAMPED x_tile = sliceTensorLayoutNV(x_tensor, first_token, TILE_TOKENS, column, A_COLS);
    A_MATRIX a;
    B_MATRIX b;
#ifdef WEIGHTS_ARE_A
    coopMatLoadTensorNV(a, weight_words, w_start, w_tile, WEIGHT_DECODERS);
    coopMatLoadTensorNV(b, x, x_start, x_tile, transposing, narrow);
#else
    coopMatLoadTensorNV(a, x, x_start, x_tile, narrow);
    coopMatLoadTensorNV(b, weight_words, w_start, w_tile, transposing, WEIGHT_DECODERS);
#endif
    sum = coopMatMulAdd(a, b, sum);
  }

  Y_MATRIX result = Y_MATRIX(sum);
  CLAMPED y_tile = sliceTensorLayoutNV(y_tensor, first_token, TILE_TOKENS, first_row, TILE_ROWS);
#ifdef WEIGHTS_ARE_A
  coopMatStoreTensorNV(result, y, y_start, y_tile, transposing);
#else
  coopMatStoreTensorNV(result, y, y_start, y_tile);
#endif
}
