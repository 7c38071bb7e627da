#version 460
// Many live matrices, or long chains. cases/khr/pressure.cpp describes the forms.
//
// EACH(F) spells out F(n, next) for each of a ring of matrices, and EACH_ROW, EACH_COLUMN and EACH_CELL do the same for
// a grid. A compiler may keep an array in memory, but not these.
#include "support/common.glsl"

#ifdef A_MATRIX
#include "support/chain.glsl"
#else
layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };
#endif
layout(push_constant) uniform Parameters { uint turns; };

// A ring is filled and emptied by loops: spelling out so many loads and stores would take a software driver minutes.
#define DECLARE(n, next) RING_MATRIX m##n = RING_MATRIX(RING_T(0));
#define SHIFT(n, next) m##n = m##next;

void main() {
#if defined(RING)
#define RING_MATRIX M_MATRIX
#define RING_T M_T
  EACH(DECLARE)
  for (uint turn = 0; turn < 2 * turns; ++turn) {
    M_MATRIX mfirst;
    LOAD_PLAIN(M, mfirst, source, turn % turns);
    if (turn >= turns) STORE_PLAIN(M, m0, result, 2 * turns - 1 - turn);
    EACH(SHIFT)
  }

#elif defined(ACCUMULATOR_RING)
#define RING_MATRIX C_MATRIX
#define RING_T C_T
  EACH(DECLARE)
  for (uint turn = 0; turn < 3 * turns; ++turn) {
    A_MATRIX a;
    B_MATRIX b;
    LOAD_A(a, turn % 3);
    LOAD_B(b, turn % 2);
    C_MATRIX mfirst = mul_add(a, b, m0);
    if (turn < turns) LOAD_C(mfirst, turn);
    if (turn >= 2 * turns) STORE_R(mfirst, turn - 2 * turns);
    EACH(SHIFT)
  }

#elif defined(GRID)
#define LOAD(i, j) C_MATRIX m##i##j; LOAD_C(m##i##j, i * COLUMNS + j);
#define FETCH_A(i) A_MATRIX a##i; LOAD_A(a##i, turn + i);
#define FETCH_B(j) B_MATRIX b##j; LOAD_B(b##j, turn + j);
#define MULTIPLY(i, j) m##i##j = mul_add(a##i, b##j, m##i##j);
#define STORE(i, j) STORE_R(m##i##j, i * COLUMNS + j);
  EACH_CELL(LOAD)
  for (uint turn = 0; turn < turns; ++turn) {
    EACH_ROW(FETCH_A)
    EACH_COLUMN(FETCH_B)
    EACH_CELL(MULTIPLY)
  }
  EACH_CELL(STORE)

#elif defined(CHAIN) || defined(LONG_CHAIN)
#define MULTIPLY(n, next) LOAD_A(a, (turn + n) % 3); m = mul_add(a, b, m);
  A_MATRIX a;
  B_MATRIX b;
  C_MATRIX m;
  LOAD_B(b, 0);
  LOAD_C(m, 0);
  for (uint turn = 0; turn < turns; ++turn) {
    EACH(MULTIPLY)
  }
  STORE_R(m, 0);

#elif defined(ELEMENT_CHAIN)
#define SUBTRACT(n, next) LOAD_PLAIN(M, x, source, n % 3 + 1); m = x - m;
  M_MATRIX x, m;
  LOAD_PLAIN(M, m, source, 0);
  EACH(SUBTRACT)
  STORE_PLAIN(M, m, result, 0);
#endif
}
