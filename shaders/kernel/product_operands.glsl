// The buffers of Y = X·Wᵀ, as cases/kernel/block_product.cpp lays them out. gl_WorkGroupID.z is the batch.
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

// The side with fewer batches is broadcast.
uint own_batch(uint batches) { return gl_WorkGroupID.z / (max(w_batches, x_batches) / batches); }

uint row_offset(Placement place, uint batch, uint row) { return batch * place.batch_stride + row * place.row_stride; }
