#pragma once

#include "cases/support/family.hpp"

// The families of this folder show a compiler many forms of one small program. A form's name, code and expectation
// stand together: in a file of its own if it is a whole program, and else in a row that fills a shader's macros.
namespace coopcheck {

// What the forms are tried on. Forms are many, so each takes only some of these.
struct Subjects {
  std::vector<Entry> entries;
  std::vector<MatrixType> types;
};

inline Subjects advertised_subjects(const Capabilities& device) {
  return {distinct_entries(device), matrix_types(device)};
}

// Matrices in the variables, aggregates and functions of GLSL.
void add_values(const Capabilities& device, const Cases& cases, const Subjects& subjects);
// Matrices in each core SPIR-V instruction that can take one.
void add_instructions(const Capabilities& device, const Cases& cases, const Subjects& subjects);
// The forms that the pointer, the layout and the memory operands of a load or store can take.
void add_access_forms(const Capabilities& device, const Cases& cases, const Subjects& subjects);
// Each origin of a multiply's operands.
void add_mul_add_operands(const Capabilities& device, const Cases& cases, const Subjects& subjects);
// Each construct around each operation, with a path for each workgroup or for each subgroup.
void add_control_flow(const Capabilities& device, const Cases& cases, const Subjects& subjects);

// Gives the workgroup `wanted` scope instances if it can have so many, else one. Returns how many it has.
inline uint32_t hold_instances(Pipeline& pipeline, const Capabilities& device, Scope scope, uint32_t wanted) {
  if (scope == Scope::workgroup || wanted > max_subgroups(device)) return 1;
  pipeline.define("SUBGROUPS", wanted).define("WORKGROUP_SIZE", wanted * device.limits.subgroup_size);
  return wanted;
}

}  // namespace coopcheck
