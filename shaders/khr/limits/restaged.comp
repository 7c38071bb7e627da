#version 460
// In each of TURNS turns the workgroup copies another A into shared memory, and each subgroup multiplies it by its own
// B. A barrier that fails even once leaves a stale or an early tile in some sum.
#include "support/common.glsl"
#include "support/chain.glsl"
#include "support/instance.glsl"

#define TILE (A_ROWS * A_STRIDE)
shared A_T staged[2 * TILE];

#if defined(SPLIT)
// Only the barrier that lets the next copy start is split, or with SPLIT 2 both.
#extension GL_EXT_split_barrier : require
#endif

void main() {
  B_MATRIX b;
  C_MATRIX sum;
  LOAD_B(b, gl_SubgroupID);
  LOAD_C(sum, gl_SubgroupID);
  MAIN_LOOP for (uint turn = 0; turn < TURNS; ++turn) {
#ifdef DOUBLE_BUFFERED
    const uint slot = turn % 2 * TILE;
#else
    const uint slot = 0;
#endif
    const uint tile = (gl_WorkGroupID.x + turn) % TILES;
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < TILE; i += WORKGROUP_SIZE) {
      staged[slot + i] = a_data[tile * TILE + i];
    }
#if defined(SPLIT) && SPLIT == 2
    controlBarrierArrive();
    LOAD_B(b, gl_SubgroupID);
    controlBarrierWait();
#else
    barrier();
#endif

    A_MATRIX a;
    coopMatLoad(a, staged, slot, A_STRIDE, ROW_MAJOR);
#if defined(SPLIT)
    controlBarrierArrive();
    sum = mul_add(a, b, sum);
    controlBarrierWait();
#else
    sum = mul_add(a, b, sum);
#ifndef DOUBLE_BUFFERED
    barrier();
#endif
#endif
  }
  STORE_R(sum, INSTANCE);
}
