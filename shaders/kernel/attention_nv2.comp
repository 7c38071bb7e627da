#version 460
// Attention whose softmax never leaves the matrices. The workgroup is one scope instance. A·B + R gives a block of
// scores, and P·V + O adds its weighted values. S and WIDE are f32 accumulators with the shapes of R and of O.
#include "support/common.glsl"
#extension GL_NV_cooperative_matrix2 : require

#include "kernel/attention_operands.glsl"
#ifdef TENSORS
#include "kernel/attention_tensors.glsl"
#else
#include "kernel/attention_staged.glsl"
#endif

float larger(const in float x, const in float y) { return max(x, y); }
float plus(const in float x, const in float y) { return x + y; }

float masked(const in uint row, const in uint column, const in float score, const in float bias, const in uint live) {
  return column < live ? scale * score + bias : FLOOR;
}
float at_least(const in uint row, const in uint column, const in float x, const in float y) { return max(x, y); }
float power_of_two(const in uint row, const in uint column, const in float x) { return exp2(x); }

void main() {
  A_MATRIX query_block = load_queries();
  O_MATRIX sums = O_MATRIX(O_T(0.0));
  // In these two, all elements of a row are equal.
  S_MATRIX peak = S_MATRIX(FLOOR), total = S_MATRIX(0.0);

  MAIN_LOOP for (uint first_key = 0; first_key < keys; first_key += KEY_BLOCK) {
    B_MATRIX key_block = load_keys(first_key);
    S_MATRIX bias = load_mask(first_key);
    S_MATRIX scores = S_MATRIX(coopMatMulAdd(query_block, key_block, R_MATRIX(R_T(0.0))));
    coopMatPerElementNV(scores, scores, masked, bias, keys - first_key);

    S_MATRIX new_peak, weights, decay, block_total;
    coopMatReduceNV(new_peak, scores, gl_CooperativeMatrixReduceRowNV, larger);
    coopMatPerElementNV(new_peak, new_peak, at_least, peak);
    coopMatPerElementNV(weights, scores - new_peak, power_of_two);
    coopMatPerElementNV(decay, peak - new_peak, power_of_two);
    coopMatReduceNV(block_total, weights, gl_CooperativeMatrixReduceRowNV, plus);
    total = total * decay + block_total;
    peak = new_peak;

    // The largest of equal elements is any of them, so this reduction only changes the width.
    WIDE_MATRIX wide_decay;
    coopMatReduceNV(wide_decay, decay, gl_CooperativeMatrixReduceRowNV, larger);
    V_MATRIX value_block = load_values(first_key);
    sums = coopMatMulAdd(P_MATRIX(weights), value_block, sums * O_MATRIX(wide_decay));
  }

  WIDE_MATRIX wide_total;
  coopMatReduceNV(wide_total, total, gl_CooperativeMatrixReduceRowNV, larger);
  store_results(WIDE_MATRIX(sums) / wide_total, peak);
}
