#pragma once

#include "cases/support/placement.hpp"

// Which matrices VK_QCOM_cooperative_matrix_conversion can make of arrays, and arrays of. Where its SPIR-V and GLSL
// specifications differ, the stricter one counts.
namespace coopcheck {

// An invocation's array is a row of the matrix, or a column of a B matrix.
inline Layout array_layout(const MatrixType& type) {
  return type.use == Use::b ? Layout::column_major : Layout::row_major;
}

bool can_construct(const MatrixType& type, uint32_t subgroup_size);
// Into arrays of `element`: the component type, or u32 for packed lines.
bool can_extract(const MatrixType& type, Component element, uint32_t subgroup_size);

}  // namespace coopcheck
