#version 460
// Work on arrays of matrices whose outcome nothing reads, which a compiler must remove without tripping over it.
#include "support/common.glsl"
#include "support/mul_add.glsl"

layout(binding = 0) writeonly buffer Mark { uint started; };
layout(binding = 1) uniform Index { uint one; };

#ifdef INOUT_ARRAY
OTHER_MATRIX ignore(inout R_MATRIX[2] sums) { return OTHER_MATRIX(OTHER_T(1.0)); }
#endif

void main() {
  if (gl_LocalInvocationIndex == 0) started = 1;
  R_MATRIX sums[2];
#ifdef INOUT_ARRAY
  A_MATRIX a[2];
  sums[0] = R_MATRIX(R_T(1.0));
  a[one] = A_MATRIX(A_T(1.0));
  sums[one % 2] = mul_add(a[one % 2], B_MATRIX(B_T(1.0)), mul_add(a[1], B_MATRIX(B_T(1.0)), C_MATRIX(C_T(1.0))));
  OTHER_MATRIX unused = ignore(sums);
#else
  sums[1] = R_MATRIX(R_T(2.0));
  for (int i = 0; i < sums[0].length(); ++i) sums[one][i] = R_T(1.0);
#endif
}
