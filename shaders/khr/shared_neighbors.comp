#version 460
// Two tiles lie in shared memory between arrays of COUNT NEIGHBOR_Ts. Plain copies put the tiles there, matrices
// exchange them, and plain copies bring them back. The neighbors must keep their values throughout.
#include "support/common.glsl"

layout(binding = 0) readonly buffer Source { ELEMENT_T source[]; };
layout(binding = 1) writeonly buffer Result { ELEMENT_T result[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Parameters { uint seed; };

// An ELEMENT_T holds so many COMPONENTS.
#define LINE (M_STRIDE / COMPONENTS)
#define TILE (M_ROWS * LINE)

// AT(t, i) is element i of tile t, and PLACE(t) the arguments that point a load or store at that tile.
shared NEIGHBOR_T before[COUNT];
ARRAYS

void main() {
  for (uint i = SELF; i < COUNT; i += WORKGROUP_SIZE) before[i] = NEIGHBOR_T(seed + i);
  [[dont_unroll]] for (uint i = SELF; i < TILE; i += WORKGROUP_SIZE) AT(0, i) = source[i];
  for (uint i = SELF; i < COUNT; i += WORKGROUP_SIZE) between[i] = NEIGHBOR_T(2 * seed + i);
  [[dont_unroll]] for (uint i = SELF; i < TILE; i += WORKGROUP_SIZE) AT(1, i) = source[TILE + i];
  barrier();

  M_MATRIX first, second;
  coopMatLoad(first, PLACE(0), LINE, ROW_MAJOR);
  coopMatLoad(second, PLACE(1), LINE, ROW_MAJOR);
  coopMatStore(first, result, 2 * TILE, LINE, ROW_MAJOR);
  coopMatStore(second, result, 3 * TILE, LINE, ROW_MAJOR);
  barrier();
  coopMatStore(first, PLACE(1), LINE, ROW_MAJOR);
  coopMatStore(second, PLACE(0), LINE, ROW_MAJOR);
  barrier();

  [[dont_unroll]] for (uint i = SELF; i < TILE; i += WORKGROUP_SIZE) {
    if (i % LINE >= M_COLS / COMPONENTS) continue;
    result[i] = AT(0, i);
    result[TILE + i] = AT(1, i);
  }
  // Another invocation reads each neighbor than wrote it.
  for (uint i = WORKGROUP_SIZE - 1 - SELF; i < COUNT; i += WORKGROUP_SIZE) {
    sums[i] = uint(before[i] LAST_LANE) + 256 * uint(between[i] LAST_LANE);
  }
}
