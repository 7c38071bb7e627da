#pragma once

// The legal variations that can matter to a shader. Those that do not exclude each other share a run.

#include "cli/check/interpreter.hpp"

namespace coopcheck {

// Layouts of components, schedules, subgroup sizes and stray accesses. A sound shader gives the same result in all.
std::vector<Way> ways_that_move_data(const Bundle& bundle, const Capabilities& device, bool watches_buffers);
// The usual orders of summation, and the directions of rounding that a long sum can multiply.
std::vector<Way> ways_that_round(const Bundle& bundle);

// A way for each of its variations, if it has several.
std::vector<Way> parts_of(const Way& way);
// Whether it changes no more than which invocation runs when.
bool only_reorders(const Way& way);

}  // namespace coopcheck
