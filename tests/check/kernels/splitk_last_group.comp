#version 460
// Split K: the last workgroup to finish adds the parts, by release and acquire.
// check: --groups 4 --buffer 0=f32:random:4096 --buffer 1=f32:random:64 --buffer 2=f32:zero:256 --buffer 3=u32:0 --buffer 4=f32:zero:64
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufW { float w[]; };
layout(binding = 1) readonly buffer BufX { float x[]; };
layout(binding = 2) coherent buffer BufPart { float part[]; };
layout(binding = 3) coherent buffer BufDone { uint done[]; };
layout(binding = 4) writeonly buffer BufY { float y[]; };
#pragma use_vulkan_memory_model
shared bool last;
void main() {
  uint t = gl_LocalInvocationID.x;
  float acc = 0.0;
  for (uint k = gl_WorkGroupID.x * 16; k < gl_WorkGroupID.x * 16 + 16; ++k) acc += w[k * 64 + t] * x[k];
  part[gl_WorkGroupID.x * 64 + t] = acc;
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
  if (t == 0) last = atomicAdd(done[0], 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease) == gl_NumWorkGroups.x - 1;
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
  if (!last) return;
  acc = 0.0;
  for (uint g = 0; g < gl_NumWorkGroups.x; ++g) acc += part[g * 64 + t];
#ifdef FAULT
  acc -= w[t] * x[0];
#endif
  y[t] = acc;
}
