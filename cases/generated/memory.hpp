#pragma once

#include "cases/generated/program.hpp"

// Where a program's matrices lie. All sizes are in bytes.
namespace coopcheck::generator {

// The output starts with a word that says that the shader ran.
inline constexpr uint32_t first_output_offset = 64;

uint32_t pointee_bytes(const Type& type);
// What an offset and a stride must be multiples of.
uint32_t granule(const Type& type, Layout layout);
// Enough for one matrix at any offset and stride that the generator draws. A type has this much of the input, and
// this much shared memory for each subgroup if it is exchanged.
uint32_t room_for(const MatrixType& type);
// Where a type's part of the input starts; for the number of types, where the input ends.
uint32_t input_offset(const Program& program, size_t type);

}  // namespace coopcheck::generator
