#version 460
// Subgroup i stores c[i] + a[i]·b[j] at OFFSET(j) and STRIDE(j), for each j below STORES; if GUARDED, below `count`.
#include "support/common.glsl"
#include "support/chain.glsl"
#include "support/instance.glsl"

layout(binding = 4) uniform Places {
  uvec4 offsets, strides;  // The first subgroup's.
  uvec4 table[4][4];       // The offset and stride of each store of each subgroup.
  uint pitch, count;
};

#ifdef GUARDED
#define HAPPENS(j) (j < count)
#else
#define HAPPENS(j) true
#endif
#define STORE(j) if (HAPPENS(j)) coopMatStore(sums[j], result, OFFSET(j), STRIDE(j), ROW_MAJOR)

void main() {
  A_MATRIX a;
  C_MATRIX c;
  LOAD_A(a, INSTANCE);
  LOAD_C(c, INSTANCE);
  R_MATRIX sums[STORES];
  [[unroll]] for (uint j = 0; j < STORES; ++j) {
    B_MATRIX b;
    LOAD_B(b, j);
    sums[j] = mul_add(a, b, c);
  }
  STORE(0);
  STORE(1);
#if STORES > 2
  STORE(2);
#endif
#if STORES > 3
  STORE(3);
#endif
}
