#version 460
// The Q6_K product through matrices.
#include "support/common.glsl"

#include "kernel/q6k_operands.glsl"
#include "kernel/staged_product.glsl"

void main() { staged_product(tokens, rows, columns); }
