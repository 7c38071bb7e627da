#version 460
// Softmax over 8 experts by exp2 and clustered operations, f16 in and out.
// check: --groups 4 --buffer 0=f16:random:256 --buffer 1=f16:zero:256
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float16_t x[]; };
layout(binding = 1) writeonly buffer BufY { float16_t y[]; };
void main() {
  uint i = gl_WorkGroupID.x * 64 + gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
  float v = float(x[i]) * 1.44269504;
  float e = exp2(v - subgroupClusteredMax(v, 8));
#ifdef FAULT
  float sum = subgroupClusteredAdd(i % 8 == 7 ? 0.0 : e, 8);
#else
  float sum = subgroupClusteredAdd(e, 8);
#endif
  y[i] = float16_t(e / sum);
}
