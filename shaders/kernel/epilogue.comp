#version 460
// Quantises max(A·B + bias, -1) to quarters. For each row of each matrix, it writes the largest value and the total, and
// R gets each value less that largest one. ROW_LANES invocations share a row.
#include "support/common.glsl"
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require

#define RESULT_T float
#include "kernel/tiled_operands.glsl"
layout(binding = 3) readonly buffer Bias { R_T bias[]; };
layout(binding = 4) writeonly buffer Peaks { float peaks[]; };
layout(binding = 5) writeonly buffer Totals { float totals[]; };

void reduce(inout float peak, inout float total) {
#if defined(BY_SUBGROUP)
  peak = subgroupMax(peak);
  total = subgroupAdd(total);
#elif defined(BY_CLUSTER)
  peak = subgroupClusteredMax(peak, ROW_LANES);
  total = subgroupClusteredAdd(total, ROW_LANES);
#elif defined(BY_SHUFFLE)
  [[unroll]] for (uint bit = 1; bit < ROW_LANES; bit *= 2) {
    peak = max(peak, subgroupShuffleXor(peak, bit));
    total += subgroupShuffleXor(total, bit);
  }
#else
#error no form is chosen
#endif
}

#define QUANTISED(row, column) round(4.0 * float(STAGED_RESULT(row, column)))

#define OWN_FINISH
void finish(R_MATRIX sum, uint first_row, uint first_column) {
  const uint start = FIRST_COLUMN + first_column;
  R_MATRIX added;
  coopMatLoad(added, bias, start, 0, ROW_MAJOR);
  sum += added;
  for (int i = 0; i < sum.length(); ++i) sum[i] = max(sum[i], R_T(-1));
  stage_result(sum);

  const uint lane = gl_SubgroupInvocationID % ROW_LANES;
  MAIN_LOOP for (uint top = 0; top < R_ROWS; top += SUBGROUP_SIZE / ROW_LANES) {
    const uint row = top + gl_SubgroupInvocationID / ROW_LANES;
    const bool exists = row < R_ROWS && FIRST_ROW + first_row + row < m && start < n;
    const uint columns = exists ? min(n - start, R_COLS) : 0;
    float peak = -100.0, total = 0.0;
    for (uint j = lane; j < columns; j += ROW_LANES) {
      peak = max(peak, QUANTISED(row, j));
      total += QUANTISED(row, j);
    }
    reduce(peak, total);
    for (uint j = lane; j < columns; j += ROW_LANES) {
      plain_result(first_row + row, first_column + j, QUANTISED(row, j) - peak);
    }
    if (exists && lane == 0) {
      const uint at = (FIRST_ROW + first_row + row) * ((n + R_COLS - 1) / R_COLS) + start / R_COLS;
      peaks[at] = peak;
      totals[at] = total;
    }
  }
}

#define read_a plain_a
#define read_b plain_b
#include "kernel/tiled_product.glsl"

void main() { tiled_product(0, K_WORDS); }
