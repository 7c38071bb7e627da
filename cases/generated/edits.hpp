#pragma once

#include "cases/generated/program.hpp"

// The ways to make a program simpler by one step, boldest first. Each keeps it well typed, but not always valid.
namespace coopcheck::generator {

size_t edit_count(Program program);
// `index` is below edit_count.
Program edited(Program program, size_t index);

// The same program, but for where some of its numbers come from.
Program with_source_replaced(Program program, Source from, Source to);

}  // namespace coopcheck::generator
