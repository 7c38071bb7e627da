#version 460
// Moves TILES matrices, each with a load and a store of its own, within the memory that is chosen. With FILL it fills
// them instead. STEPS is STEP(0), STEP(1) and so on.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Address { M_T data[]; };
layout(push_constant) uniform Parameters {
  Address from;
  Address to;
  uint first;
  uint stride;
};

#define TILE (M_ROWS * M_STRIDE)
#if defined(SHARED)
shared M_T staged[2 * TILES * TILE];
#define FROM staged, first
#define TO staged, first + TILES * TILE
#elif defined(ADDRESS)
#define FROM from.data, first
#define TO to.data, first
#elif defined(BUFFER) || defined(FILL)
#define FROM source, first
#define TO result, first
#else
#error no form is chosen
#endif

#ifdef FILL
#define MAKE(i) m = M_MATRIX(source[i * TILE])
#else
#define MAKE(i) coopMatLoad(m, FROM + i * TILE, stride, ROW_MAJOR)
#endif
#define STEP(i) MAKE(i); coopMatStore(m, TO + i * TILE, stride, ROW_MAJOR);

void main() {
#ifdef SHARED
  [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < TILES * TILE; i += WORKGROUP_SIZE) staged[i] = source[i];
  barrier();
#endif
  M_MATRIX m;
  STEPS
#ifdef SHARED
  barrier();
  [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < TILES * TILE; i += WORKGROUP_SIZE) {
    result[i] = staged[TILES * TILE + i];
  }
#endif
}
