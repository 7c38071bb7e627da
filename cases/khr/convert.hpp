#pragma once

#include "framework/model/family.hpp"

namespace coopcheck {

// Every ordered pair of `types` that differ in their component type alone.
std::vector<std::pair<MatrixType, MatrixType>> convertible_pairs(const std::vector<MatrixType>& types);

// Values of `from` whose conversion to `to` is defined and normal, over all of the range that the two types share.
Matrix convertible_values(const MatrixType& from, Component to, Random& random);

// Adds the cases of one conversion instruction.
void add_conversion(const Capabilities& device, const Cases& cases, const MatrixType& from, const MatrixType& to);

}  // namespace coopcheck
