#version 460
// Cell (i, j) of one array of accumulators becomes c[i + j] plus a[i + turn]·b[j + turn] for each turn. The subgroups
// take the rows in turn, but each declares the whole array.
#include "support/common.glsl"
#include "support/chain.glsl"

layout(push_constant) uniform Parameters { uint turns; };

#if SUBGROUPS == 1
#define EACH_ROW LOOP for (uint i = 0; i < ROWS; ++i)
#else
#define EACH_ROW LOOP for (uint i = gl_SubgroupID; i < ROWS; i += gl_NumSubgroups)
#endif
#define EACH_COLUMN LOOP for (uint j = 0; j < COLUMNS; ++j)

void main() {
#ifdef FLAT
  C_MATRIX sums[ROWS * COLUMNS];
#define CELL sums[j * ROWS + i]
#else
  C_MATRIX sums[ROWS][COLUMNS];
#define CELL sums[i][j]
#endif
  EACH_ROW EACH_COLUMN LOAD_C(CELL, i + j);
  MAIN_LOOP for (uint turn = 0; turn < turns; ++turn) {
    EACH_ROW {
      A_MATRIX a;
      LOAD_A(a, i + turn);
      EACH_COLUMN {
        B_MATRIX b;
        LOAD_B(b, j + turn);
        CELL = mul_add(a, b, CELL);
      }
    }
  }
  EACH_ROW EACH_COLUMN STORE_R(CELL, i * COLUMNS + j);
}
