#version 460
// Matrices stay live while each invocation uses another feature on a word of its own: once before the multiply and
// once after. cases/khr/company.cpp has each feature's twin on the host.
#include "support/common.glsl"
#include "support/instance.glsl"
#include "support/workload.glsl"
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_null_initializer : require

layout(binding = 4) readonly buffer WordsIn { uint words_in[]; };
layout(binding = 5) workgroupcoherent buffer WordsOut { uint words_out[]; };

// How gl_LocalInvocationIndex relates to subgroups is the driver's choice.
#define SELF (gl_SubgroupID * SUBGROUP_SIZE + gl_SubgroupInvocationID)

#if defined(SUBGROUP_SCAN)
uint company(uint x) { return subgroupInclusiveAdd(x); }
#elif defined(SUBGROUP_SHUFFLE)
uint company(uint x) { return 3 * x + subgroupShuffle(x, SUBGROUP_SIZE - 1 - gl_SubgroupInvocationID); }
#elif defined(SUBGROUP_BALLOT)
uint company(uint x) { return x + subgroupBallotBitCount(subgroupBallot(x % 2 == 1)); }
#elif defined(SUBGROUP_VOTE)
uint company(uint x) { return x + (subgroupAny(x % 32 == 0) ? 1 : 2); }
#elif defined(SUBGROUP_CLUSTER)
uint company(uint x) { return x + subgroupClusteredMax(x, 4); }
#elif defined(SUBGROUP_QUAD)
uint company(uint x) { return 3 * x + subgroupQuadSwapDiagonal(x); }

#elif defined(SHARED_EXCHANGE)
shared uint exchanged[WORKGROUP_SIZE];
uint company(uint x) {
  barrier();
  exchanged[SELF] = x;
  barrier();
  return 3 * x + exchanged[WORKGROUP_SIZE - 1 - SELF];
}
#elif defined(UNEVEN_BARRIERS)
// A subgroup's barrier concerns no other subgroup, and the first one executes none.
shared uint exchanged[WORKGROUP_SIZE];
uint company(uint x) {
  if (gl_SubgroupID == 0) return x;
  subgroupBarrier();
  exchanged[SELF] = x;
  subgroupBarrier();
  return 3 * x + exchanged[SELF ^ (SUBGROUP_SIZE - 1)];
}
#elif defined(SHARED_ATOMIC)
shared uint total;
uint company(uint x) {
  barrier();
  if (SELF == 0) total = 0;
  barrier();
  atomicAdd(total, x, gl_ScopeWorkgroup, 0, 0);
  barrier();
  return x + total;
}
#elif defined(SHARED_ZEROED)
shared uint zeroed[WORKGROUP_SIZE] = {};
uint company(uint x) {
  zeroed[SELF] += x;
  return zeroed[SELF] - x / 2;
}
#elif defined(BUFFER_ATOMIC)
uint company(uint x) {
  atomicExchange(words_out[SELF], x, gl_ScopeWorkgroup, 0, 0);
  atomicXor(words_out[SELF], x >> 3, gl_ScopeWorkgroup, 0, 0);
  return atomicLoad(words_out[SELF], gl_ScopeWorkgroup, 0, 0);
}
#elif defined(BUFFER_ADDRESS)
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Table { uint entries[]; };
layout(push_constant) uniform Parameters { Table table; };
uint company(uint x) { return x + table.entries[x % WORKGROUP_SIZE]; }

#elif defined(DIVERGENT_BRANCH)
uint company(uint x) {
  [[dont_flatten]] if (x % 2 == 1) x += words_in[x % WORKGROUP_SIZE];
  return x;
}
#elif defined(DIVERGENT_LOOP)
uint company(uint x) {
  for (uint left = x % 8; left > 0; --left) x = 3 * x + left;
  return x;
}
#elif defined(LOCAL_ARRAY)
uint company(uint x) {
  uint table[48];
  for (uint i = 0; i < 48; ++i) table[(i + x % 48) % 48] = x * i;
  return x + table[x / 256 % 48];
}

#elif defined(INT8)
uint company(uint x) { return x + uint8_t(uint8_t(x) * uint8_t(x >> 8)); }
#elif defined(INT16)
uint company(uint x) { return x + uint16_t(uint16_t(x) * uint16_t(x >> 16)); }
#elif defined(INT64)
uint company(uint x) { return x + uint(uint64_t(x) * x >> 32); }
#elif defined(FLOAT16)
uint company(uint x) {
  const f16vec2 squares = f16vec2(x % 32, x / 32 % 32) * f16vec2(x % 32, x / 32 % 32);
  return x + uint(squares.x + squares.y);
}
#elif defined(FLOAT64)
uint company(uint x) { return x + uint(float64_t(x % 2048) * float64_t(x / 2048 % 2048)); }
#elif defined(DOT_PRODUCT)
uint company(uint x) { return x + dotPacked4x8EXT(x, 0x04030201u); }
#endif

void main() {
  WORK_LOAD(INSTANCE);
  uint x = company(words_in[SELF]);
  WORK_COMPUTE;
  x = company(x);
  WORK_STORE(INSTANCE);
  words_out[SELF] = x;
}
