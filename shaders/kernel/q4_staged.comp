#version 460
// Y = X·Wᵀ, where W is in the 4-bit planes of docs/kernels.md.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Weights { uint weight_words[]; };
layout(binding = 1) readonly buffer Activations { float x[]; };
layout(binding = 2) writeonly buffer Outputs { float y[]; };
layout(binding = 3) uniform Sizes { uint tokens, rows, columns; };

#include "kernel/q4_planes.glsl"

float weight(uint row, uint column) {
  uint nibble = (weight_words[(row * columns + column) / 8] >> (column % 8 * 4)) & 15;
  return q4_weight(nibble, row, column / 32);
}

float activation(uint token, uint column) { return x[token * columns + column]; }

void write_output(uint token, uint row, float value) { y[token * rows + row] = value; }

#include "kernel/staged_product.glsl"

void main() { staged_product(tokens, rows, columns); }
