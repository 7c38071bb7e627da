#pragma once

#include "cases/support/samples.hpp"

// Programs that only move whole matrices, so that every type can run them and every bit is judged. Each of four
// workgroups has its number i, reads some of eight source tiles, and writes its k-th result to tile 4k + i.
namespace coopcheck {

// For each result, the number of the source tile that must arrive there, or `filled`.
using Tiles = std::vector<uint32_t>;
using Routing = Tiles (*)(uint32_t i);

inline constexpr uint32_t source_tiles = 8;
// A matrix with `value` in every element.
constexpr uint32_t filled(uint32_t value) { return source_tiles + value; }

Prepare routed(const MatrixType& type, Routing routing);

// Matrices in the variables, aggregates and functions of GLSL.
Samples value_samples(const Capabilities& device, const Subjects& subjects);
// Matrices in each core SPIR-V instruction that can take one.
Samples instruction_samples(const Capabilities& device, const Subjects& subjects);
// The forms that the pointer, the layout and the memory operands of a load or store can take.
Samples access_samples(const Capabilities& device, const Subjects& subjects);

}  // namespace coopcheck
