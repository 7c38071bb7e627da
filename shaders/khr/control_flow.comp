#version 460
// One CONSTRUCT of cases/khr/compiler/constructs.cpp around one operation of control_flow.cpp there.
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
#define EITHER(v, first, second) EITHER##v(first, second)
#define EITHER0(first, second) first
#define EITHER1(first, second) second
#define FALL_THROUGH
#define FLATTEN [[flatten]]
#define DONT_UNROLL [[dont_unroll]]

#ifdef CONVERT_OPCODE
spirv_instruction(id = CONVERT_OPCODE) M_MATRIX convert(OTHER_MATRIX m);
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
  R_MATRIX m = START;
#else
  M_MATRIX x0, x1, m;
  coopMatLoad(x0, source, 0, LINE, ROW_MAJOR);
  coopMatLoad(x1, source, SLOT, LINE, ROW_MAJOR);
  coopMatLoad(m, source, 3 * SLOT, LINE, ROW_MAJOR);
#endif
#ifdef CONVERT_OPCODE
  OTHER_MATRIX y0, y1;
  LOAD_PLAIN(OTHER, y0, other, 0);
  LOAD_PLAIN(OTHER, y1, other, 1);
#endif
  CONSTRUCT
}
