// For the form files of cases/khr/compiler/form_file.hpp.
#include "support/common.glsl"

#ifdef LEAN
// Each tile is 3 more than the one before, so that a compiler can make do with one load.
layout(binding = 0) restrict readonly buffer Source { M_T source[]; };
#define LOAD(m, tile) { MATRIX first_tile; LOAD_PLAIN(M, first_tile, source, 0); m = first_tile + FILLED(3 * (tile)); }
#else
layout(binding = 0) readonly buffer Source { M_T source[]; };
#define LOAD(m, tile) LOAD_PLAIN(M, m, source, tile)
#endif
layout(binding = 1) writeonly buffer Result { M_T result[]; };

#define MATRIX M_MATRIX
#define FILLED(value) MATRIX(M_T(value))
#define I gl_WorkGroupID.x
#define ODD ((I & 1) != 0)

#define STORE(k, m) coopMatStore(m, result, (4 * (k) + I) * M_ROWS * M_STRIDE, M_STRIDE, ROW_MAJOR)
// Declares a variable that holds a source tile.
#define TILE(m, tile) MATRIX m; LOAD(m, tile)
// A form that uses these defines AT(k) as the k-th of four places.
#define LOAD_ALL LOAD(AT(0), 0); LOAD(AT(1), 1); LOAD(AT(2), 2); LOAD(AT(3), 3)
#define STORE_ALL STORE(0, AT(0)); STORE(1, AT(1)); STORE(2, AT(2)); STORE(3, AT(3))
// Exchanges two matrices one component at a time.
#define SWAP_COMPONENTS(x, y) for (int n = 0; n < x.length(); ++n) { M_T held = x[n]; x[n] = y[n]; y[n] = held; }
