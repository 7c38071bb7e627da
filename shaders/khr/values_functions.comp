#version 460
// Matrices as parameters and return values. Each form is named in cases/support/value_forms.cpp.
#include "support/common.glsl"
#include "support/routing.glsl"

#define LOAD_FOUR(all) LOAD(all[0], 0); LOAD(all[1], 1); LOAD(all[2], 2); LOAD(all[3], 3)
#define STORE_FOUR(all) STORE(0, all[0]); STORE(1, all[1]); STORE(2, all[2]); STORE(3, all[3])

struct Pair {
  MATRIX first;
  MATRIX second;
};

#if defined(PARAMETER_IN)
// The callee changes only its own copy.
void overwrite(MATRIX m) {
  STORE(0, m);
  LOAD(m, 2);
  STORE(1, m);
}
void main() {
  TILE(a, 0);
  overwrite(a);
  STORE(2, a);
}

#elif defined(PARAMETER_CONST) || defined(PARAMETER_CONSTANT)
// glslang passes only a const parameter by value.
void store_both(const MATRIX x, const MATRIX y) {
  STORE(0, y);
  STORE(1, x);
}
void main() {
  TILE(a, 0);
#ifdef PARAMETER_CONST
  TILE(b, 1);
  store_both(a, b);
#else
  store_both(a, FILLED(3));
#endif
}

#elif defined(PARAMETER_OUT)
void fetch(out MATRIX m, uint tile) { LOAD(m, tile); }
void main() {
  MATRIX a, b;
  fetch(a, I);
  fetch(b, 3 - I);
  STORE(0, a);
  STORE(1, b);
}

#elif defined(PARAMETER_INOUT)
void swap_if(bool wanted, inout MATRIX x, inout MATRIX y) {
  if (!wanted) return;
  MATRIX held = x;
  x = y;
  y = held;
}
void main() {
  TILE(a, 0);
  TILE(b, 1);
  swap_if(ODD, a, b);
  STORE(0, a);
  STORE(1, b);
}

#elif defined(PARAMETER_TWICE)
void overwrite(const MATRIX before, inout MATRIX after) {
  LOAD(after, 2);
  STORE(0, before);
}
void main() {
  TILE(a, 0);
  overwrite(a, a);
  STORE(1, a);
}

#elif defined(PARAMETER_ELEMENT) || defined(PARAMETER_ARRAY_INOUT)
void overwrite(inout MATRIX m) { LOAD(m, 4); }
void overwrite_one(inout MATRIX all[4]) { LOAD(all[I], 4); }
void main() {
  MATRIX all[4];
  LOAD_FOUR(all);
#ifdef PARAMETER_ELEMENT
  overwrite(all[I]);
#else
  overwrite_one(all);
#endif
  STORE_FOUR(all);
}

#elif defined(PARAMETER_ARRAY)
void store_two(const MATRIX all[4]) {
  STORE(0, all[I]);
  STORE(1, all[3 - I]);
}
void main() {
  MATRIX all[4];
  LOAD_FOUR(all);
  store_two(all);
}

#elif defined(PARAMETER_STRUCT)
void store_pair(const Pair pair) {
  STORE(I % 2, pair.first);
  STORE(1 - I % 2, pair.second);
}
void main() {
  TILE(a, 0);
  TILE(b, 1);
  store_pair(Pair(a, b));
}

#elif defined(RETURN_VALUE) || defined(RETURN_FROM_LOOP)
MATRIX tile(uint number) {
  MATRIX m;
#ifdef RETURN_FROM_LOOP
  for (uint turn = 0; turn < 3; ++turn) {
    LOAD(m, turn);
    if (turn == number) return m;
  }
  LOAD(m, 3);
#else
  LOAD(m, number);
#endif
  return m;
}
void main() {
  MATRIX a = tile(I);
  MATRIX b = tile(3 - I);
  STORE(0, a);
  STORE(1, b);
}

#elif defined(RETURN_EARLY)
MATRIX choose(bool first, const MATRIX x, const MATRIX y) {
  if (first) return x;
  return y;
}
void main() {
  TILE(a, 0);
  TILE(b, 1);
  STORE(0, choose(!ODD, a, b));
  STORE(1, choose(ODD, a, b));
}

#elif defined(RETURN_ARRAY)
MATRIX[2] both() {
  MATRIX all[2];
  LOAD(all[0], 0);
  LOAD(all[1], 1);
  return all;
}
void main() {
  MATRIX all[2] = both();
  STORE(0, all[I % 2]);
  STORE(1, all[1 - I % 2]);
}

#elif defined(RETURN_STRUCT)
Pair both() {
  TILE(a, 0);
  TILE(b, 1);
  return Pair(a, b);
}
void main() {
  STORE(0, both().second);
  STORE(1, both().first);
}

#elif defined(NESTED_CALLS)
MATRIX choose(bool second, MATRIX x, MATRIX y) {
  if (second) x = y;
  return x;
}
MATRIX choose_of_four(uint k, MATRIX a, MATRIX b, MATRIX c, MATRIX d) {
  return choose(k >= 2, choose(k == 1, a, b), choose(k == 3, c, d));
}
void main() {
  TILE(a, 0);
  TILE(b, 1);
  TILE(c, 2);
  TILE(d, 3);
  STORE(0, choose_of_four(I, a, b, c, d));
}
#endif
