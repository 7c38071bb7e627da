#version 460
#include "khr/pressure/common.glsl"
#define LOAD(i, j) C_MATRIX m##i##j; LOAD_C(m##i##j, i * COLUMNS + j);
#define FETCH_A(i) A_MATRIX a##i; LOAD_A(a##i, turn + i);
#define FETCH_B(j) B_MATRIX b##j; LOAD_B(b##j, turn + j);
#define MULTIPLY(i, j) m##i##j = mul_add(a##i, b##j, m##i##j);
#define STORE(i, j) STORE_R(m##i##j, i * COLUMNS + j);
void main() {
  EACH_CELL(LOAD)
  for (uint turn = 0; turn < turns; ++turn) {
    EACH_ROW(FETCH_A)
    EACH_COLUMN(FETCH_B)
    EACH_CELL(MULTIPLY)
  }
  EACH_CELL(STORE)
}
