// R_MATRIX mul_add(A_MATRIX a, B_MATRIX b, C_MATRIX c): the multiply of the entry that the pipeline defines.
#include "support/nv_dialect.glsl"
#if defined(NV_MATRICES)
#define mul_add coopMatMulAdd
#elif defined(C_IS_R)
// The signedness flags follow from the types; 16 is the one for saturation.
#define mul_add(a, b, c) coopMatMulAdd(a, b, c, MUL_ADD_FLAGS & 16)
#else
// coopMatMulAdd always returns the type of c, so this names OpCooperativeMatrixMulAddKHR itself.
spirv_instruction(id = 4459) R_MATRIX mul_add_instruction(A_MATRIX a, B_MATRIX b, C_MATRIX c, spirv_literal int flags);
#define mul_add(a, b, c) mul_add_instruction(a, b, c, MUL_ADD_FLAGS)
#endif
