#pragma once

#include "framework/model/family.hpp"
#include "reference/elementwise.hpp"

namespace coopcheck {

// Adds the cases of one element-wise operation.
void add_arithmetic(const Capabilities& device, const Cases& cases, const MatrixType& type, Arithmetic operation);

}  // namespace coopcheck
