#pragma once

#include "cases/generated/writer.hpp"

// Prints the statements that reach into a matrix or a tensor.
namespace coopcheck::generator {

// Of Action::components. `source` is a matrix, or with `is_scalar` the value of every component.
void print_components(Writer& writer, const MatrixType& type, Option option, const std::string& target,
                      const std::string& source, bool is_scalar);

// Of a load or a store. `matrix` is its target or its value, and `start` an array and an index.
void print_tensor_access(Writer& writer, const Statement& x, const MatrixType& type, const std::string& matrix,
                         const std::string& start);

}  // namespace coopcheck::generator
