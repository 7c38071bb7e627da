#version 460
// R = A·B.
#include "support/common.glsl"
#include "kernel/tiled_operands.glsl"

#define read_a plain_a
#define read_b plain_b
#define write_result plain_result
#include "kernel/tiled_product.glsl"

void main() { tiled_product(0, K_WORDS); }
