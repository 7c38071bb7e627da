// Included first by the shaders of this folder. DECLARE_SIZE(NAME, id) declares a size that cases/qcom/arrays.cpp
// defines, in the spelling that it chose. The default of a specialization constant is seldom the size that counts.
#include "support/common.glsl"
#extension GL_QCOM_cooperative_matrix_conversion : require

#if defined(SIZES_literal)
#define DECLARE_SIZE(NAME, id) const uint NAME = SIZE_##id
#elif defined(SIZES_spec)
#define DECLARE_SIZE(NAME, id) layout(constant_id = id) const uint NAME = 16
#elif defined(SIZES_expression)
#define DECLARE_SIZE(NAME, id) layout(constant_id = id) const uint TWICE_##NAME = 32; const uint NAME = TWICE_##NAME / 2
#else
#error no form is chosen
#endif

// Row i of a buffer of arrays belongs to the invocation for which this is i.
uint own_row() { return gl_SubgroupID * SUBGROUP_SIZE + gl_SubgroupInvocationID; }
