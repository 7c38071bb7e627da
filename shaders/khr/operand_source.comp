#version 460
// One USE of an OPERAND from one source. cases/khr/compiler/operand_source.cpp has both.
//
// The operand is 1, 2 or 3 times UNIT: the same for all four scope instances if the source is, and else their own.
#include "support/common.glsl"
#include "support/instance.glsl"
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require

#ifdef A_MATRIX
#include "support/chain.glsl"
#define VALUES_BINDING 4
#else
layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { M_T result[]; };
#define VALUES_BINDING 2
#endif

// The buffer holds the four instances' own values, and then the common one for each invocation.
#ifdef UNIFORM_VALUES
layout(binding = VALUES_BINDING) uniform Values {
  uvec4 own;
  uint same;
};
#else
layout(binding = VALUES_BINDING) readonly buffer Values { uint values[]; };
#endif

DECLARATION

void main() {
  PREPARATION
#ifdef A_MATRIX
  C_MATRIX sum;
  LOAD_C(sum, 0);
  for (uint k = 0; k < OPERAND; ++k) {
    A_MATRIX a;
    B_MATRIX b;
    LOAD_A(a, k);
    LOAD_B(b, k);
    sum = mul_add(a, b, sum);
  }
  STORE_R(sum, INSTANCE);
#else
  M_MATRIX m;
#define LOAD coopMatLoad(m, source, 0, LINE, ROW_MAJOR)
#define STORE coopMatStore(m, result, INSTANCE * SLOT, LINE, ROW_MAJOR)
  USE;
#endif
}
