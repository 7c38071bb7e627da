#version 460
// Matrices stay live while each invocation uses another feature on a word of its own: once before the multiply and
// once after. COMPANY defines the function that does so.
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

COMPANY

void main() {
  WORK_LOAD(INSTANCE);
  uint x = company(words_in[SELF]);
  WORK_COMPUTE;
  x = company(x);
  WORK_STORE(INSTANCE);
  words_out[SELF] = x;
}
