// The buffers of O = softmax(scale·Q·Kᵀ + mask)·V, as cases/kernel/attention_data.cpp lays them out. The softmax is in
// base 2. A workgroup serves QUERY_BLOCK queries of head gl_WorkGroupID.y, and takes KEY_BLOCK keys at a time. A row of
// Q, K, V or O has DEPTH elements.
layout(binding = 0) readonly buffer Queries { float16_t q[]; };
layout(binding = 1) readonly buffer Keys { float16_t k[]; };
layout(binding = 2) readonly buffer Values { float16_t v[]; };
layout(binding = 3) readonly buffer Mask { float mask[]; };  // All heads share it.
layout(binding = 4) writeonly buffer Outputs { float o[]; };
layout(binding = 5) writeonly buffer Peaks { float peaks[]; };  // Each query's largest masked score.

// Strides are in elements. Every head starts on a multiple of 16 bytes.
layout(push_constant) uniform Problem {
  uint queries, keys;
  uint row_stride, mask_stride;
  uint query_head_stride, key_head_stride, peak_head_stride;
  float scale;
};

// Far below every masked score: the first peak, and the score of a key beyond the last.
const float FLOOR = -100.0;

#define FIRST_QUERY (gl_WorkGroupID.x * QUERY_BLOCK)
#define QUERY_HEAD (gl_WorkGroupID.y * query_head_stride)
#define KEY_HEAD (gl_WorkGroupID.y * key_head_stride)
#define PEAK_HEAD (gl_WorkGroupID.y * peak_head_stride)

// Shares `count` turns of a loop among the invocations. Unrolled, such loops are slow to compile.
#define SHARE(i, count) [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < (count); i += WORKGROUP_SIZE)

float mask_at(uint query, uint key) { return query < queries && key < keys ? mask[query * mask_stride + key] : 0.0; }

// Copies `count` rows from row `first` of a head to shared memory, with zeros from row `end` on.
#define STAGE(staged, source, head, first, count, end)                                    \
  SHARE(i, count * DEPTH) {                                                               \
    uint row = first + i / DEPTH;                                                         \
    staged[i] = row < end ? source[head + row * row_stride + i % DEPTH] : float16_t(0.0); \
  }

// Element i of the workgroup's block of O.
void write_output(uint i, float value) {
  uint query = FIRST_QUERY + i / DEPTH;
  if (query < queries) o[QUERY_HEAD + query * row_stride + i % DEPTH] = value;
}

void write_peak(uint row, float value) {
  if (FIRST_QUERY + row < queries) peaks[PEAK_HEAD + FIRST_QUERY + row] = value;
}
