#pragma once

#include "cases/generated/writer.hpp"

namespace coopcheck::generator {

// Action::take or Action::put, of the matrix that is spelled `matrix`.
void print_tile_access(Writer& out, const Program& program, const Statement& x, const std::string& matrix);
// A statement in which invocations copy units.
void print_copy(Writer& out, const Program& program, const Statement& x);

}  // namespace coopcheck::generator
