#version 460
// The subgroups of one workgroup share the pieces of work, whatever their size and number. The last invocation of
// each also reports how large its subgroup is, or the whole workgroup if the size MAY_VARY.
#define OWN_WORKGROUP_SIZE
#include "support/common.glsl"
#include "support/workload.glsl"

layout(local_size_x = WIDTH, local_size_y = HEIGHT, local_size_z = DEPTH) in;
layout(binding = 4) writeonly buffer Sizes { uint sizes[]; };
layout(push_constant) uniform Parameters { uint tiles; };

void main() {
  for (uint tile = gl_SubgroupID; tile < tiles; tile += gl_NumSubgroups) {
    WORK_LOAD(tile);
    WORK_COMPUTE;
    WORK_STORE(tile);
#ifdef MAY_VARY
    const uint size = gl_SubgroupSize * gl_NumSubgroups;
#else
    const uint size = gl_SubgroupSize;
#endif
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) sizes[tile] = size;
  }
}
