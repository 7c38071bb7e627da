#version 460
// Attention with KHR matrices alone. They do not say which invocation holds which row, so the softmax goes through
// shared memory. Each subgroup owns a band of queries. KEY_BLOCK equals DEPTH, which is the stride of every array.
#include "support/common.glsl"

#include "kernel/attention_operands.glsl"

shared float16_t left[QUERY_BLOCK * DEPTH];  // Q, then each block's weights.
shared float16_t right[KEY_BLOCK * DEPTH];   // K and V in turn.
shared R_T results[QUERY_BLOCK * DEPTH];     // Each block's scores, then the sums.
shared R_T decays[QUERY_BLOCK];
shared float row_peaks[QUERY_BLOCK], totals[QUERY_BLOCK];

const uint STEPS = DEPTH / A_COLS, TILES = DEPTH / R_COLS;

float masked_score(uint row, uint column, uint first_key) {
  uint key = first_key + column;
  return key < keys ? scale * float(results[row * DEPTH + column]) + mask_at(FIRST_QUERY + row, key) : FLOOR;
}

void softmax_step(uint row, uint first_key) {
  float peak = row_peaks[row];
  [[dont_unroll]] for (uint j = 0; j < KEY_BLOCK; ++j) peak = max(peak, masked_score(row, j, first_key));
  float decay = exp2(row_peaks[row] - peak), total = totals[row] * decay;
  [[dont_unroll]] for (uint j = 0; j < KEY_BLOCK; ++j) {
    float weight = exp2(masked_score(row, j, first_key) - peak);
    total += weight;
    left[row * DEPTH + j] = float16_t(weight);
  }
  row_peaks[row] = peak;
  totals[row] = total;
  decays[row] = R_T(decay);
}

void main() {
  uint band = gl_SubgroupID * R_ROWS;
  STAGE(left, q, QUERY_HEAD, FIRST_QUERY, QUERY_BLOCK, queries)
  SHARE(row, QUERY_BLOCK) {
    row_peaks[row] = FLOOR;
    totals[row] = 0.0;
  }
  barrier();
  A_MATRIX query_tiles[STEPS];
  [[unroll]] for (uint t = 0; t < STEPS; ++t) {
    coopMatLoad(query_tiles[t], left, band * DEPTH + t * A_COLS, DEPTH, ROW_MAJOR);
  }
  R_MATRIX sums[TILES];
  [[unroll]] for (uint j = 0; j < TILES; ++j) sums[j] = R_MATRIX(R_T(0.0));

  for (uint first_key = 0; first_key < keys; first_key += KEY_BLOCK) {
    STAGE(right, k, KEY_HEAD, first_key, KEY_BLOCK, keys)
    barrier();
    [[dont_unroll]] for (uint j = 0; j < TILES; ++j) {
      R_MATRIX scores = R_MATRIX(R_T(0.0));
      [[unroll]] for (uint t = 0; t < STEPS; ++t) {
        B_MATRIX key_tile;
        coopMatLoad(key_tile, right, j * R_COLS * DEPTH + t * A_COLS, DEPTH, COLUMN_MAJOR);
        scores = coopMatMulAdd(query_tiles[t], key_tile, scores);
      }
      coopMatStore(scores, results, band * DEPTH + j * R_COLS, DEPTH, ROW_MAJOR);
    }
    barrier();

    SHARE(row, QUERY_BLOCK) softmax_step(row, first_key);
    STAGE(right, v, KEY_HEAD, first_key, KEY_BLOCK, keys)
    barrier();

    // A stride of 0 repeats the rows' factors in every column.
    R_MATRIX decay;
    coopMatLoad(decay, decays, band, 0, COLUMN_MAJOR);
    [[unroll]] for (uint j = 0; j < TILES; ++j) sums[j] = sums[j] * decay;
    [[dont_unroll]] for (uint t = 0; t < STEPS; ++t) {
      A_MATRIX weights;
      coopMatLoad(weights, left, band * DEPTH + t * A_COLS, DEPTH, ROW_MAJOR);
      [[unroll]] for (uint j = 0; j < TILES; ++j) {
        B_MATRIX value_tile;
        coopMatLoad(value_tile, right, t * A_COLS * DEPTH + j * R_COLS, DEPTH, ROW_MAJOR);
        sums[j] = coopMatMulAdd(weights, value_tile, sums[j]);
      }
    }
    barrier();
  }

  [[unroll]] for (uint j = 0; j < TILES; ++j) {
    coopMatStore(sums[j], results, band * DEPTH + j * R_COLS, DEPTH, ROW_MAJOR);
  }
  barrier();
  SHARE(i, QUERY_BLOCK * DEPTH) write_output(i, float(results[i]) / totals[i / DEPTH]);
  SHARE(row, QUERY_BLOCK) write_peak(row, row_peaks[row]);
}
