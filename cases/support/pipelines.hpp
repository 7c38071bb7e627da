#pragma once

#include <string>

#include "framework/model/device/capabilities.hpp"
#include "framework/model/pipeline.hpp"

// Builds pipeline keys. shaders/support/common.glsl lists the macros that these define.
namespace coopcheck {

std::string glsl_scalar(Component type);
std::string glsl_vector(Component type, uint32_t lanes);

// A workgroup of `subgroups` full subgroups, whose size is held at the device's default.
Pipeline compute_pipeline(const Capabilities& device, std::string shader, uint32_t subgroups = 1);
// Whether such a pipeline has SPIR-V 1.6, which NV2's instructions need.
bool allows_nv2_modules(const Capabilities& device);
// The most subgroups that compute_pipeline may be asked for.
uint32_t max_subgroups(const Capabilities& device);
// The shared memory that a shader with matrices of `scope` may declare, in bytes.
uint32_t shared_memory_for(const Capabilities& device, Scope scope);

// Each of these also adds the features that the types need.
void define_scalar(Pipeline& pipeline, const std::string& prefix, Component type);
void define_matrix(Pipeline& pipeline, const std::string& prefix, const MatrixType& type);
// Defines the matrices A, B, C and R, and what support/mul_add.glsl needs.
void define_entry(Pipeline& pipeline, const Entry& entry);
// The Cooperative Matrix Operands of the entry's multiply.
uint32_t mul_add_flags(const Entry& entry);
// The one SPIR-V instruction that converts between two types. A GLSL constructor may take two, by way of a matrix type
// that the device does not advertise. Integers are sign-extended if either type is signed.
uint32_t conversion_opcode(Component from, Component to);

// A workgroup of exactly one scope instance, with `type` defined as the matrix M.
Pipeline matrix_pipeline(const Capabilities& device, std::string shader, const MatrixType& type);
// A workgroup of exactly one scope instance, with `entry` defined.
Pipeline entry_pipeline(const Capabilities& device, std::string shader, const Entry& entry);

}  // namespace coopcheck
