#version 460
// Every invocation reports its length and up to CAPACITY of its components, which checks a load with no matrix store.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Lengths { uint lengths[]; };
layout(binding = 2) writeonly buffer Components { M_T components[]; };
layout(binding = 3) writeonly buffer Result { M_T result[]; };

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
  lengths[gl_LocalInvocationIndex] = m.length();
  for (int i = 0; i < min(m.length(), CAPACITY); ++i) components[gl_LocalInvocationIndex * CAPACITY + i] = m[i];
#ifdef BY_LANE
  // An index need not be uniform. This second report follows those of all invocations.
  const int count = min(m.length(), CAPACITY);
  for (int turn = 0; turn < count; ++turn) {
    const int i = (turn + int(gl_LocalInvocationIndex)) % count;
    components[(BY_LANE + gl_LocalInvocationIndex) * CAPACITY + i] = m[i];
  }
#endif
  // Reading must leave the matrix as it was.
  STORE_PLAIN(M, m, result, 0);
}
