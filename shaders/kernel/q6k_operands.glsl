// The buffers of a Q6_K product, as cases/kernel/block_product.cpp lays them out. gl_WorkGroupID.z is the batch.
layout(binding = 0) readonly buffer Weights { uint weight_words[]; };
layout(binding = 1) readonly buffer Activations { float x[]; };
layout(binding = 2) writeonly buffer Outputs { float y[]; };

// Strides are in bytes. `start` is in bytes for the weights, and in floats for the others.
struct Placement {
  uint start, row_stride, batch_stride;
};
layout(push_constant) uniform Problem {
  uint tokens, rows, columns;
  uint w_batches, x_batches;
  Placement w_place, x_place, y_place;
};

#define BLOCK uint
uint block_byte(BLOCK block, uint offset) {
  uint address = block + offset;
  return (weight_words[address / 4] >> (address % 4 * 8)) & 0xff;
}
#include "kernel/q6k_block.glsl"

// The side with fewer batches is broadcast.
uint own_batch(uint batches) { return gl_WorkGroupID.z / (max(w_batches, x_batches) / batches); }

uint row_offset(Placement place, uint batch, uint row) { return batch * place.batch_stride + row * place.row_stride; }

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
