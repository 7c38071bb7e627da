#version 460
// A generated program. A name such as push_48 says where a value comes from, and what it is; given_48 is a
// specialization constant. A workgroup size that is specialized is given as its default times the subgroup size.
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_spirv_intrinsics : require
#ifndef OLD_SPIRV
#extension GL_NV_cooperative_matrix2 : require
#endif
#extension GL_EXT_buffer_reference : require
#include "support/nv_dialect.glsl"

// Each invocation holds at least so many components of a matrix with so many elements.
#define HELD(elements) max((elements) / SCOPE_SIZE, 1)

layout(local_size_x = WORKGROUP_SIZE) in;
layout(binding = 1) buffer Started { uint started; };
PROGRAM
