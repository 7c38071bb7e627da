// The decoders of a tensor of quantised weights, in the format that is defined. A block has BLOCK_WEIGHTS of them in
// BLOCK_BYTES, which is what a tensor's index is multiplied by. docs/kernels.md gives the formats.
layout(buffer_reference, std430, buffer_reference_align = BLOCK_ALIGNMENT) buffer Block { uint8_t bytes[BLOCK_BYTES]; };

#define BLOCK Block
uint block_byte(const Block block, uint offset) { return uint(block.bytes[offset]); }
float leading_scale(const Block block) { return unpackHalf2x16(block_byte(block, 0) | block_byte(block, 1) << 8).x; }

#ifdef FORMAT_q6k
#include "kernel/q6k_block.glsl"
#endif
#ifdef FORMAT_q4_planes
#include "kernel/q4_planes.glsl"
#endif

// Weight `e` of a block, which is number `index` in its row.
float weight_of(const Block block, uint row, uint index, uint e) {
#if defined(FORMAT_q6k)
  return q6k_weight(block, e);
#elif defined(FORMAT_q4_0)
  return leading_scale(block) * float(int((block_byte(block, 2 + e % 16) >> (e / 16 * 4)) & 15) - 8);
#elif defined(FORMAT_q8_0)
  return leading_scale(block) * float(bitfieldExtract(int(block_byte(block, 2 + e)), 0, 8));
#elif defined(FORMAT_q4_planes)
  // A block is one group's nibbles. Its coordinates lead to the other planes.
  return q4_weight((block_byte(block, e / 2) >> (e % 2 * 4)) & 15, row, index);
#else
#error no form is chosen
#endif
}

float16_t decode_weight(const in Block block, const in uint block_at[2], const in uint element_at[2]) {
  return float16_t(weight_of(block, block_at[0], block_at[1], element_at[1]));
}

#ifdef LANES
VECTOR decode_weights(const in Block block, const in uint block_at[2], const in uint element_at[2]) {
  VECTOR weights;
  [[unroll]] for (uint i = 0; i < LANES; ++i) {
    weights[i] = float16_t(weight_of(block, block_at[0], block_at[1], element_at[1] + i));
  }
  return weights;
}
#define WEIGHT_DECODERS decode_weight, decode_weights
#else
#define WEIGHT_DECODERS decode_weight
#endif
