// For the form files of cases/khr/compiler/specialization.cpp.
#include "support/routing.glsl"

#define SIZE (M_ROWS * M_STRIDE)  // Of a tile, in components.
#define EACH_BELOW(count) for (uint i = gl_LocalInvocationIndex; i < (count); i += WORKGROUP_SIZE)
// Fills a whole array from the source, one component at a time, starting at a tile.
#define FILL(array, tile) EACH_BELOW(array.length()) array[i] = source[(tile) * SIZE + i]
// Declares a variable that holds a tile of an array.
#define FETCH(m, array, tile) MATRIX m; LOAD_PLAIN(M, m, array, tile)
// Result k is a source tile.
#define COPY(k, tile) { TILE(copied, tile); STORE(k, copied); }
