#version 460
// Y = X·Wᵀ, where W is in the 4-bit planes of docs/kernels.md.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Weights { uint planes[]; };
layout(binding = 1) readonly buffer Activations { float x[]; };
layout(binding = 2) writeonly buffer Outputs { float y[]; };
layout(binding = 3) uniform Sizes { uint tokens, rows, columns; };

uint plane_byte(uint offset) { return (planes[offset / 4] >> (offset % 4 * 8)) & 0xff; }

float weight(uint row, uint column) {
  uint groups = columns / 32;
  uint nibble = (planes[4 * row * groups + column / 8] >> (column % 8 * 4)) & 15;
  vec2 base_and_step = unpackHalf2x16(planes[4 * rows * groups + row]);

  uint bit = 5 * (column / 32);
  uint first = 16 * rows * groups + 4 * rows + row * ((5 * groups + 7) / 8) + bit / 8;
  uint window = plane_byte(first);
  if (bit % 8 > 3) window |= plane_byte(first + 1) << 8;
  uint code = (window >> (bit % 8)) & 31;
  return float(int(nibble) - 8) * exp2(base_and_step.x + float(code) * base_and_step.y);
}

float activation(uint token, uint column) { return x[token * columns + column]; }

void write_output(uint token, uint row, float value) { y[token * rows + row] = value; }

#include "kernel/staged_product.glsl"

void main() { staged_product(tokens, rows, columns); }
