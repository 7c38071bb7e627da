// The loads and stores of attention_nv2.comp through tensor layouts.
#include "kernel/clamped_tensor.glsl"

CLAMPED block_of(uint rows, uint first, uint count) {
  return sliceTensorLayoutNV(tensor(rows, DEPTH, row_stride), first, count, 0, DEPTH);
}

A_MATRIX load_queries() {
  A_MATRIX m;
  coopMatLoadTensorNV(m, q, QUERY_HEAD, block_of(queries, FIRST_QUERY, QUERY_BLOCK));
  return m;
}

B_MATRIX load_keys(uint first_key) {
  B_MATRIX m;
  coopMatLoadTensorNV(m, k, KEY_HEAD, block_of(keys, first_key, KEY_BLOCK), createTensorViewNV(2, false, 1, 0));
  return m;
}

V_MATRIX load_values(uint first_key) {
  V_MATRIX m;
  coopMatLoadTensorNV(m, v, KEY_HEAD, block_of(keys, first_key, KEY_BLOCK));
  return m;
}

S_MATRIX load_mask(uint first_key) {
  S_MATRIX m;
  CLAMPED whole = tensor(queries, keys, mask_stride);
  coopMatLoadTensorNV(m, mask, 0, sliceTensorLayoutNV(whole, FIRST_QUERY, QUERY_BLOCK, first_key, KEY_BLOCK));
  return m;
}

void store_results(WIDE_MATRIX result, S_MATRIX peak) {
  coopMatStoreTensorNV(result, o, QUERY_HEAD, block_of(queries, FIRST_QUERY, QUERY_BLOCK));
  // All columns but the first lie outside this tensor.
  CLAMPED column = tensor(queries, 1, 1);
  coopMatStoreTensorNV(peak, peaks, PEAK_HEAD, sliceTensorLayoutNV(column, FIRST_QUERY, QUERY_BLOCK, 0, KEY_BLOCK));
}
