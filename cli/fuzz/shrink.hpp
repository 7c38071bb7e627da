#pragma once

#include "cases/generated/named_program.hpp"

namespace coopcheck::generator {

// Whether a program fails in the way that is being shrunk. Nothing, if there is no time left to find out.
using StillFails = std::function<std::optional<bool>(const NamedProgram&)>;

struct Shrunk {
  NamedProgram named;
  bool minimal = false;  // No single edit leaves it valid and failing. False if time ran out before that.
};

Shrunk shrink(const Capabilities& device, NamedProgram failing, const StillFails& still_fails);

}  // namespace coopcheck::generator
