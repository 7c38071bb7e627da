#version 460
// One construct around one operation. cases/support/control_flow.cpp names both.
//
// STEP(v) is variant 0 or 1 of the operation, which differ in one operand. It sets the matrix m, or else stores to the
// next slot. SHOW stores m there. Each of four scope instances takes its own path n, and has every fourth slot.
#include "support/common.glsl"
#include "support/instance.glsl"

#ifdef A_MATRIX
#include "support/chain.glsl"
layout(binding = 4) readonly buffer Paths { uint paths[]; };
#else
layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) readonly buffer Other { OTHER_T other[]; };
layout(binding = 2) writeonly buffer Result { M_T result[]; };
layout(binding = 3) readonly buffer Paths { uint paths[]; };
#endif

// glslang evaluates the element argument of a load or store twice, so it must have no side effect.
#define PUT(x, at, stride, order) coopMatStore(x, result, (4 * slot + INSTANCE) * SLOT + at, stride, order), ++slot
#define SHOW PUT(m, 0, LINE, ROW_MAJOR)

#if defined(LOAD_OFFSET)
#define STEP(v) coopMatLoad(m, source, v * LINE, LINE, ROW_MAJOR)
#elif defined(LOAD_STRIDE)
#define STEP(v) coopMatLoad(m, source, 0, (v + 1) * LINE, ROW_MAJOR)
#elif defined(LOAD_LAYOUT)
#define STEP(v) coopMatLoad(m, source, 0, LINE, v)
#elif defined(LOAD_BUFFER)
#define BUFFER0 source
#define BUFFER1 other
#define STEP(v) coopMatLoad(m, BUFFER##v, 0, LINE, ROW_MAJOR)
#elif defined(LOAD_NEXT)
#define STEP(v) coopMatLoad(m, source, (steps + v) % 3 * SLOT, LINE, ROW_MAJOR), ++steps
#elif defined(STORE_OFFSET)
#define STEP(v) PUT(x0, v * LINE, LINE, ROW_MAJOR)
#elif defined(STORE_STRIDE)
#define STEP(v) PUT(x0, 0, (v + 1) * LINE, ROW_MAJOR)
#elif defined(STORE_LAYOUT)
#define STEP(v) PUT(x0, 0, LINE, v)
#elif defined(STORE_OBJECT)
#define STEP(v) PUT(x##v, 0, LINE, ROW_MAJOR)
#elif defined(COPY)
#define STEP(v) m = x##v
#elif defined(FILL)
#define STEP(v) m = M_MATRIX(source[v])
#elif defined(COMPONENTS)
#define STEP(v) for (int i = 0; i < m.length(); ++i) m[i] = x##v[i]
#elif defined(ADD)
#define STEP(v) m += x##v
#elif defined(OPERATOR)
#define RESULT0 x0 - x1
#define RESULT1 x0 * x1
#define STEP(v) m = RESULT##v
#elif defined(SCALE)
#define STEP(v) m = x0 * M_T(v + 2)
#elif defined(CONVERT)
spirv_instruction(id = CONVERT_OPCODE) M_MATRIX convert(OTHER_MATRIX m);
#define STEP(v) m = convert(y##v)
#elif defined(MUL_ADD_A)
#define STEP(v) m = mul_add(a##v, b0, c0)
#elif defined(MUL_ADD_B)
#define STEP(v) m = mul_add(a0, b##v, c0)
#elif defined(MUL_ADD_C)
#define STEP(v) m = mul_add(a0, b0, c##v)
#elif defined(ACCUMULATE)
#define STEP(v) m = mul_add(a##v, b##v, m)
#endif

void main() {
  const uint n = paths[INSTANCE];
  uint slot = 0;
  uint steps = 0;
#ifdef A_MATRIX
  A_MATRIX a0, a1;
  B_MATRIX b0, b1;
  C_MATRIX c0, c1;
  LOAD_A(a0, 0);
  LOAD_A(a1, 1);
  LOAD_B(b0, 0);
  LOAD_B(b1, 1);
  LOAD_C(c0, 0);
  LOAD_C(c1, 1);
#ifdef ACCUMULATE
  R_MATRIX m = c0;
#else
  R_MATRIX m = R_MATRIX(R_T(3));
#endif
#else
  M_MATRIX x0, x1, m;
  coopMatLoad(x0, source, 0, LINE, ROW_MAJOR);
  coopMatLoad(x1, source, SLOT, LINE, ROW_MAJOR);
  coopMatLoad(m, source, 3 * SLOT, LINE, ROW_MAJOR);
#endif
#ifdef CONVERT
  OTHER_MATRIX y0, y1;
  LOAD_PLAIN(OTHER, y0, other, 0);
  LOAD_PLAIN(OTHER, y1, other, 1);
#endif

#if defined(IF)
  if (n % 2 == 1) STEP(0);
#elif defined(IF_ELSE)
  if (n % 2 == 0) STEP(0); else STEP(1);
#elif defined(FLATTENED)
  [[flatten]] if (n < 2) STEP(0); else STEP(1);
#elif defined(NESTED_IF)
  if (n % 2 == 1) {
    if (n == 1) STEP(0); else STEP(1);
  }
#elif defined(TWO_IFS)
  if (n % 2 == 1) STEP(0);
  SHOW;
  if (n >= 2) STEP(1);
#elif defined(SWITCH)
  switch (n) {
    case 0: case 3: STEP(0); break;
    case 1: break;
    default: STEP(1);
  }
#elif defined(FALLTHROUGH)
  switch (n) {
    case 1: STEP(0); SHOW;
    case 2: STEP(1);
  }
#elif defined(FOR)
  for (uint k = 0; k < n; ++k) STEP(1);
#elif defined(DO_WHILE)
  uint k = 0;
  do {
    SHOW;
    STEP(0);
  } while (k++ < n);
#elif defined(LOOP_BRANCH)
  for (uint k = 0; k < n; ++k) {
    if (k % 2 == 0) STEP(0); else STEP(1);
    SHOW;
  }
#elif defined(BREAK)
  [[dont_unroll]] for (uint k = 0; k < 3; ++k) {
    STEP(0);
    if (k == n) break;
    STEP(1);
  }
#elif defined(CONTINUE)
  [[dont_unroll]] for (uint k = 0; k < 3; ++k) {
    STEP(0);
    if (k == n) continue;
    SHOW;
    STEP(1);
  }
#elif defined(NESTED_LOOPS)
  for (uint k = 0; k < n; ++k) {
    STEP(0);
    for (uint inner = 0; inner < k; ++inner) STEP(1);
    SHOW;
  }
#elif defined(RETURN)
  STEP(0);
  SHOW;
  if (n % 2 == 1) return;
  STEP(1);
#elif defined(RETURN_FROM_LOOP)
  [[dont_unroll]] for (uint k = 0; k < 3; ++k) {
    if (k == n) {
      SHOW;
      return;
    }
    STEP(0);
  }
  STEP(1);
#endif
  SHOW;
}
