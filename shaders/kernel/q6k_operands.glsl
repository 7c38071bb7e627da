// The elements of a Q6_K product, one at a time.
#include "kernel/product_operands.glsl"

#define BLOCK uint
uint block_byte(BLOCK block, uint offset) {
  uint address = block + offset;
  return (weight_words[address / 4] >> (address % 4 * 8)) & 0xff;
}
#include "kernel/q6k_block.glsl"

float weight(uint row, uint column) {
  uint blocks = w_place.start + row_offset(w_place, own_batch(w_batches), row);
  return q6k_weight(blocks + column / Q6K_WEIGHTS * Q6K_BYTES, column % Q6K_WEIGHTS);
}

float activation(uint token, uint column) {
  return x[x_place.start + row_offset(x_place, own_batch(x_batches), token) / 4 + column];
}

void write_output(uint token, uint row, float value) {
  y[y_place.start + row_offset(y_place, gl_WorkGroupID.z, token) / 4 + row] = value;
}
