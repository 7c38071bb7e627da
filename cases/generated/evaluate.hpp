#pragma once

#include "cases/generated/memory.hpp"
#include "cases/generated/value.hpp"

namespace coopcheck::generator {

struct Stored {
  Placement place;
  Value value;
  uint32_t subgroup = 0;
  Window window;
};

struct Outcome {
  std::vector<Stored> stores;
  uint32_t steps = 0;      // The statements that ran, counted for each subgroup.
  uint32_t finishers = 0;  // The subgroups that reached the end of main.
};

// Runs a well-formed program on the host, and throws Invalid unless it is defined and judgeable for every input. With
// no `input` it follows only the bounds of the values, which is quick.
Outcome evaluate(const Program& program, const Bytes* input = nullptr);

}  // namespace coopcheck::generator
