#version 460
// Matrices as constants and in variables. Each form is named in cases/support/value_forms.cpp.
#include "support/common.glsl"
#include "support/routing.glsl"

#if defined(CONSTANT)
void main() {
  STORE(0, FILLED(3));
  STORE(1, FILLED(0));
}

#elif defined(INITIALIZER)
void main() {
  MATRIX m = FILLED(3);
  if (ODD) LOAD(m, 0);
  STORE(0, m);
}

#elif defined(GLOBAL_CONSTANT)
const MATRIX five = FILLED(5);
void main() {
  TILE(m, 0);
  if (!ODD) m = five;
  STORE(0, m);
}

#elif defined(GLOBAL_INITIALIZER)
MATRIX global = FILLED(5);
void main() {
  if (ODD) LOAD(global, 0);
  STORE(0, global);
}

#elif defined(GLOBAL)
MATRIX global;
void fetch(uint tile) { LOAD(global, tile); }
void main() {
  fetch(0);
  MATRIX earlier = global;
  fetch(1);
  STORE(0, global);
  STORE(1, earlier);
}

#elif defined(COPY)
void main() {
  TILE(a, 0);
  MATRIX b = a;
  LOAD(a, 2);
  STORE(0, a);
  STORE(1, b);
}

#elif defined(SWAP) || defined(LOOP_SWAP)
void main() {
  TILE(a, 0);
  TILE(b, 1);
#ifdef SWAP
  if (ODD) {
#else
  for (uint turn = 0; turn < I; ++turn) {
#endif
    MATRIX held = a;
    a = b;
    b = held;
  }
  STORE(0, a);
  STORE(1, b);
}

#elif defined(CONDITIONAL)
// Without the calls, glslang would emit an OpSelect of matrices, which is not valid.
MATRIX tile(uint number) {
  TILE(m, number);
  return m;
}
void main() {
  STORE(0, ODD ? tile(1) : tile(0));
  STORE(1, ODD ? tile(0) : tile(1));
}

#elif defined(LOOP_ROTATE)
void main() {
  TILE(a, 0);
  TILE(b, 1);
  TILE(c, 2);
  for (uint turn = 0; turn < I; ++turn) {
    MATRIX held = a;
    a = b;
    b = c;
    c = held;
  }
  STORE(0, a);
  STORE(1, b);
  STORE(2, c);
}

#elif defined(LOOP_PREVIOUS)
// A value outlives the one that replaces it.
void main() {
  TILE(current, 0);
  MATRIX previous;
  uint turn = 0;
  do {
    previous = current;
    LOAD(current, turn + 1);
  } while (turn++ < I);
  STORE(0, current);
  STORE(1, previous);
}

#elif defined(LOOP_CONSTANT)
void main() {
  MATRIX m = FILLED(2);
  for (uint turn = 0; turn < I; ++turn) LOAD(m, turn);
  STORE(0, m);
}

#elif defined(COMPONENT_SWAP)
void main() {
  TILE(a, 0);
  TILE(b, 1);
  SWAP_COMPONENTS(a, b);
  STORE(0, a);
  STORE(1, b);
}

#elif defined(CONSTANT_COMPONENT)
void main() {
  MATRIX a = FILLED(3);
  MATRIX b = FILLED(5);
  SWAP_COMPONENTS(a, b);
  STORE(0, a);
  STORE(1, b);
}

#elif defined(SPECIALIZED_SHAPE)
layout(constant_id = 0) const int rows = 1;
layout(constant_id = 1) const int columns = 1;
void main() {
  coopmat<M_T, SCOPE, rows, columns, M_USE> a, b;
  LOAD(a, 3 - I);
  LOAD(b, I);
  SWAP_COMPONENTS(a, b);
  STORE(0, a);
  STORE(1, b);
}
#endif
