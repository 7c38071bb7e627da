// The buffers of cases/support/chain.hpp, and the multiply.
#include "support/mul_add.glsl"

layout(binding = 0) readonly buffer BufferA { A_T a_data[]; };
layout(binding = 1) readonly buffer BufferB { B_T b_data[]; };
layout(binding = 2) readonly buffer BufferC { C_T c_data[]; };
layout(binding = 3) writeonly buffer BufferR { R_T result[]; };

#define LOAD_A(m, tile) LOAD_PLAIN(A, m, a_data, tile)
#define LOAD_B(m, tile) LOAD_PLAIN(B, m, b_data, tile)
#define LOAD_C(m, tile) LOAD_PLAIN(C, m, c_data, tile)
#define STORE_R(m, tile) STORE_PLAIN(R, m, result, tile)
