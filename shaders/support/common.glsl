// Included first by every GLSL shader. An enabled extension costs nothing until the shader uses it.
//
// Macros from cases/support/pipelines.cpp:
//   SUBGROUP_SIZE, SUBGROUPS, WORKGROUP_SIZE   the workgroup, which has one dimension
//   SCOPE                                      the scope of the matrices
// and for each matrix, with a prefix such as M, A, B, C or R:
//   M_MATRIX, M_T                              its type, and its component type
//   M_ROWS, M_COLS, M_STRIDE                   its size, and its stride in the plain form
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_spirv_intrinsics : require

// A pipeline may define declarations of float execution modes.
#ifdef EXECUTION_MODES
EXECUTION_MODES
#endif

// A shader that declares its own workgroup size defines OWN_WORKGROUP_SIZE first.
#ifndef OWN_WORKGROUP_SIZE
layout(local_size_x = WORKGROUP_SIZE) in;
#endif

// Marks a kernel's loop over K. Unrolled, it takes a driver ten times as long to compile, so only a few cases allow that.
#ifdef MAY_UNROLL
#define MAIN_LOOP
#else
#define MAIN_LOOP [[dont_unroll]]
#endif

// Marks a loop that copies to or from shared memory. A software driver would unroll it.
#ifdef LEAN
#define COPY_LOOP [[dont_unroll]]
#else
#define COPY_LOOP
#endif

#define ROW_MAJOR gl_CooperativeMatrixLayoutRowMajor
#define COLUMN_MAJOR gl_CooperativeMatrixLayoutColumnMajor

// Moves a matrix of the type with prefix P to or from tile number `tile` of an array of P_T, in the plain form.
#define LOAD_PLAIN(P, m, array, tile) coopMatLoad(m, array, (tile) * P##_ROWS * P##_STRIDE, P##_STRIDE, ROW_MAJOR)
#define STORE_PLAIN(P, m, array, tile) coopMatStore(m, array, (tile) * P##_ROWS * P##_STRIDE, P##_STRIDE, ROW_MAJOR)
