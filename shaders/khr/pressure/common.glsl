// EACH(F) spells out F(n, next) for each of a ring of matrices, and EACH_ROW, EACH_COLUMN and EACH_CELL do the same for
// a grid. A compiler may keep an array in memory, but not these.
#include "support/common.glsl"

#ifdef A_MATRIX
#include "support/chain.glsl"
#else
layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };
#endif
layout(push_constant) uniform Parameters { uint turns; };

// A ring is filled and emptied by loops: spelling out so many loads and stores would take a software driver minutes.
#define DECLARE(n, next) RING_MATRIX m##n = RING_MATRIX(RING_T(0));
#define SHIFT(n, next) m##n = m##next;
