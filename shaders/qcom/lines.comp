#version 460
// Each subgroup makes a matrix of its invocations' arrays, or arrays of a matrix, or does one after the other.
// The elements of an array are E_T. Matrices in memory are in the plain form.
#define OWN_WORKGROUP_SIZE
#include "qcom/sizes.glsl"

layout(local_size_x = SUBGROUP_SIZE * SUBGROUPS_X, local_size_y = SUBGROUPS_Y, local_size_z = SUBGROUPS_Z) in;

DECLARE_SIZE(ROWS, 0);
DECLARE_SIZE(COLUMNS, 1);
DECLARE_SIZE(LENGTH, 2);

#ifdef FROM_ARRAYS
layout(binding = 0) readonly buffer Source { E_T source[]; };
#else
layout(binding = 0) readonly buffer Source { M_T source[]; };
#endif
#ifdef TO_ARRAYS
layout(binding = 1) writeonly buffer Result { E_T result[]; };
#else
layout(binding = 1) writeonly buffer Result { M_T result[]; };
#endif

void main() {
  coopmat<M_T, gl_ScopeSubgroup, ROWS, COLUMNS, USE> m;
#ifdef FROM_ARRAYS
  E_T given[LENGTH];
  for (uint i = 0; i < LENGTH; ++i) given[i] = source[own_row() * LENGTH + i];
  vectorToCoopmatQCOM(given, m);
#else
  LOAD_PLAIN(M, m, source, gl_SubgroupID);
#endif

#ifdef TO_ARRAYS
  E_T taken[LENGTH];
  coopmatToVectorQCOM(m, taken);
  // The other invocations' arrays are undefined.
  if (gl_SubgroupInvocationID < (USE == gl_MatrixUseB ? COLUMNS : ROWS)) {
    for (uint i = 0; i < LENGTH; ++i) result[own_row() * LENGTH + i] = taken[i];
  }
#else
  STORE_PLAIN(M, m, result, gl_SubgroupID);
#endif
}
