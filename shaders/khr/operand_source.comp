#version 460
// One operand, taken from one source. cases/support/operand_source.cpp names both.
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
#if defined(UNIFORM_BUFFER) || defined(UNIFORM_ARRAY)
layout(binding = VALUES_BINDING) uniform Values {
  uvec4 own;
  uint same;
};
#else
layout(binding = VALUES_BINDING) readonly buffer Values { uint values[]; };
#endif

#if defined(LITERAL)
#define OPERAND (3 * UNIT)
#elif defined(SPEC_CONSTANT)
layout(constant_id = 0) const uint specialized = UNIT;
#define OPERAND specialized
#elif defined(SPEC_EXPRESSION)
layout(constant_id = 1) const uint multiple = 1;
#define OPERAND (multiple * UNIT)
#elif defined(PUSH_CONSTANT)
layout(push_constant) uniform Parameters { uint pushed; };
#define OPERAND pushed
#elif defined(UNIFORM_BUFFER)
#define OPERAND same
#elif defined(STORAGE_BUFFER)
#define OPERAND values[4]
#elif defined(EACH_INVOCATION)
// Uniform, though no compiler can know it.
#define OPERAND values[4 + gl_LocalInvocationIndex]
#elif defined(UNIFORM_ARRAY)
#define OPERAND own[INSTANCE]
#elif defined(STORAGE_ARRAY)
#define OPERAND values[INSTANCE]
#elif defined(SHARED_ARRAY)
shared uint staged[4];
#define OPERAND staged[INSTANCE]
#elif defined(COMPUTED)
#define OPERAND ((INSTANCE % 3 + 1) * UNIT)
#elif defined(BROADCAST)
#define OPERAND subgroupBroadcastFirst(subgroupElect() ? values[INSTANCE] : UNIT)
#elif defined(REDUCTION)
#define OPERAND subgroupMax(gl_SubgroupInvocationID == 1 % SUBGROUP_SIZE ? values[INSTANCE] : UNIT)
#endif

void main() {
#ifdef SHARED_ARRAY
  for (uint i = gl_LocalInvocationIndex; i < 4; i += WORKGROUP_SIZE) staged[i] = values[i];
  barrier();
#endif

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
#if defined(LOAD_OFFSET)
  coopMatLoad(m, source, OPERAND, LINE, ROW_MAJOR);
#elif defined(LOAD_STRIDE)
  coopMatLoad(m, source, 0, OPERAND, LAYOUT);
#elif defined(FILL)
  m = M_MATRIX(M_T(WIDE_T(OPERAND)));
#elif defined(LOOP_COUNT)
  for (uint k = 0; k < OPERAND; ++k) coopMatLoad(m, source, (k + 1) * LINE, LINE, ROW_MAJOR);
#else
  coopMatLoad(m, source, 0, LINE, ROW_MAJOR);
#endif

#if defined(SCALE)
  m *= M_T(OPERAND);
#endif

#if defined(STORE_OFFSET)
  coopMatStore(m, result, INSTANCE * SLOT + OPERAND, LINE, ROW_MAJOR);
#elif defined(STORE_STRIDE)
  coopMatStore(m, result, INSTANCE * SLOT, OPERAND, LAYOUT);
#else
  coopMatStore(m, result, INSTANCE * SLOT, LINE, ROW_MAJOR);
#endif
#endif
}
