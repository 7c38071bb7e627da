// One piece of work in three steps: a multiply-add, or with COPY only the load and store of its C.
#include "support/chain.glsl"

#ifdef COPY
#define WORK_LOAD(tile) C_MATRIX c; LOAD_C(c, tile)
#define WORK_COMPUTE R_MATRIX r = c
#else
#define WORK_LOAD(tile) A_MATRIX a; B_MATRIX b; C_MATRIX c; LOAD_A(a, tile); LOAD_B(b, tile); LOAD_C(c, tile)
#define WORK_COMPUTE R_MATRIX r = mul_add(a, b, c)
#endif
#define WORK_STORE(tile) STORE_R(r, tile)
