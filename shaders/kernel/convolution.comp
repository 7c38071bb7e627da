#version 460
// A is an image with a row of channels for each pixel. Each row of B is a filter, tap after tap.
#include "support/common.glsl"

#define MORE_PARAMETERS int height, width, channel_words, filter_side, pixel_step, border, dilation, outputs_across;
#include "kernel/tiled_operands.glsl"

A_WORD read_a(uint row, uint word) {
  const int pixel = int(FIRST_ROW + row), tap = int(word) / channel_words;
  const int y = pixel / outputs_across * pixel_step + tap / filter_side * dilation - border;
  const int x = pixel % outputs_across * pixel_step + tap % filter_side * dilation - border;
  if (pixel < m && word < k && y >= 0 && y < height && x >= 0 && x < width) {
    return a[(y * width + x) * (channel_words + 1) + int(word) % channel_words];
  }
  return A_WORD(0);
}

#define read_b plain_b
#define write_result plain_result
#include "kernel/tiled_product.glsl"

void main() { tiled_product(0, K_WORDS); }
