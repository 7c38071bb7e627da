#version 460
// Every invocation replaces each of its components x by -2x. Which components it has is the driver's choice.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };

// WIDE_T is M_T, or float for the types that have no arithmetic.
M_T changed(M_T x) { return M_T(WIDE_T(x) * WIDE_T(-2)); }

void main() {
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
  const int count = m.length();
#if defined(UNROLLED)
  [[unroll]] for (int i = 0; i < m.length(); ++i) m[i] = changed(m[i]);
#elif defined(LOOP)
  [[dont_unroll]] for (int i = count - 1; i >= 0; --i) m[i] = changed(m[i]);
#elif defined(COPY)
  // Matrices of one type share their mapping.
  M_MATRIX original = m;
  m = M_MATRIX(source[0]);
  for (int i = 0; i < count; ++i) m[i] = changed(original[i]);
#elif defined(ROTATED)
  // The index differs between invocations.
  for (int i = 0; i < count; ++i) {
    const int index = (i + int(gl_LocalInvocationIndex)) % count;
    m[index] = changed(m[index]);
  }
#elif defined(DIVERGENT)
  // A single component is the one thing that may be touched in divergent control flow.
  for (uint turn = 0; turn < 3; ++turn) {
    if (gl_LocalInvocationIndex % 3 == turn) {
      for (int i = 0; i < count; ++i) m[i] = changed(m[i]);
    }
  }
#endif
  STORE_PLAIN(M, m, result, 0);
}
