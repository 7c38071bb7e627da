// The loads and stores of attention_nv2.comp through shared memory. KEY_BLOCK is at most DEPTH. Each load ends with
// a barrier, so that the next may reuse the arrays.
shared float16_t halves[max(QUERY_BLOCK, KEY_BLOCK) * DEPTH];
shared float floats[QUERY_BLOCK * DEPTH];

#define RETURN_STAGED(TYPE, staged, stride, order) \
  barrier();                                       \
  TYPE m;                                          \
  coopMatLoad(m, staged, 0, stride, order);        \
  barrier();                                       \
  return m

A_MATRIX load_queries() {
  STAGE(halves, q, QUERY_HEAD, FIRST_QUERY, QUERY_BLOCK, queries)
  RETURN_STAGED(A_MATRIX, halves, DEPTH, ROW_MAJOR);
}

B_MATRIX load_keys(uint first_key) {
  STAGE(halves, k, KEY_HEAD, first_key, KEY_BLOCK, keys)
  RETURN_STAGED(B_MATRIX, halves, DEPTH, COLUMN_MAJOR);
}

V_MATRIX load_values(uint first_key) {
  STAGE(halves, v, KEY_HEAD, first_key, KEY_BLOCK, keys)
  RETURN_STAGED(V_MATRIX, halves, DEPTH, ROW_MAJOR);
}

S_MATRIX load_mask(uint first_key) {
  SHARE(i, QUERY_BLOCK * KEY_BLOCK) floats[i] = mask_at(FIRST_QUERY + i / KEY_BLOCK, first_key + i % KEY_BLOCK);
  RETURN_STAGED(S_MATRIX, floats, KEY_BLOCK, ROW_MAJOR);
}

void store_results(WIDE_MATRIX result, S_MATRIX peak) {
  coopMatStore(result, floats, 0, DEPTH, ROW_MAJOR);
  barrier();
  SHARE(i, QUERY_BLOCK * DEPTH) write_output(i, floats[i]);
  barrier();
  coopMatStore(peak, floats, 0, KEY_BLOCK, ROW_MAJOR);
  barrier();
  SHARE(row, QUERY_BLOCK) write_peak(row, floats[row * KEY_BLOCK]);
}
