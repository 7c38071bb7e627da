// NV2's matrix functions, or with MAINTENANCE1 their EXT twins. Never both extensions: glslang would then emit the EXT
// instructions for both.
#ifdef MAINTENANCE1
#extension GL_EXT_cooperative_matrix_maintenance1 : require
#define reduce coopMatReduceEXT
#define per_element coopMatPerElementEXT
#define transpose_matrix coopMatTransposeEXT
#else
#extension GL_NV_cooperative_matrix2 : require
#define reduce coopMatReduceNV
#define per_element coopMatPerElementNV
#define transpose_matrix coopMatTransposeNV
#endif

layout(binding = 0) readonly buffer Source { M_T source[]; };
layout(binding = 1) writeonly buffer Result { R_T result[]; };
