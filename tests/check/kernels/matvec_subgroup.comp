#version 460
// An f16 matrix times an f32 vector; a subgroup takes a row.
// check: --groups 2 --push u32:512 --buffer 0=f16:random:8192 --buffer 1=f32:random:512 --buffer 2=f32:zero:16
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufW { float16_t w[]; };
layout(binding = 1) readonly buffer BufX { float x[]; };
layout(binding = 2) writeonly buffer BufY { float y[]; };
layout(push_constant) uniform Params { uint depth; };
void main() {
  for (uint r = gl_WorkGroupID.x * 8 + gl_SubgroupID; r < gl_WorkGroupID.x * 8 + 8; r += gl_NumSubgroups) {
    float acc = 0.0;
    for (uint k = gl_SubgroupInvocationID; k < depth; k += gl_SubgroupSize) {
#ifdef FAULT
      if (k == 100) continue;
#endif
      acc += float(w[r * depth + k]) * x[k];
    }
    acc = subgroupAdd(acc);
    if (subgroupElect()) y[r] = acc;
  }
}
