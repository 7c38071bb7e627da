#version 460
// One LOAD, or else a store, in ARM's LAYOUT with groups of GROUP blocks. With SHARED_VECTORS it is in shared memory.
#include "support/common.glsl"

#ifdef SHARED_VECTORS
layout(binding = 0) buffer Tested { uvec4 data[]; };
shared uvec4 staged[SHARED_VECTORS];
#define ARRAY staged
#else
layout(binding = 0) buffer Tested { M_T data[]; };
#define ARRAY data
#endif
layout(binding = 1) buffer Plain { M_T plain[]; };
layout(push_constant) uniform Parameters { uint element; };

void main() {
#ifdef SHARED_VECTORS
  for (uint i = gl_LocalInvocationIndex; i < SHARED_VECTORS; i += WORKGROUP_SIZE) staged[i] = data[i];
  barrier();
#endif
  M_MATRIX m;
#ifdef LOAD
  coopMatLoad(m, ARRAY, element, GROUP, LAYOUT);
  STORE_PLAIN(M, m, plain, 0);
#else
  LOAD_PLAIN(M, m, plain, 0);
  coopMatStore(m, ARRAY, element, GROUP, LAYOUT);
#ifdef SHARED_VECTORS
  barrier();
  for (uint i = gl_LocalInvocationIndex; i < SHARED_VECTORS; i += WORKGROUP_SIZE) data[i] = staged[i];
#endif
#endif
}
