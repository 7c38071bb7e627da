#pragma once

#include "cases/generated/program.hpp"
#include "cases/support/placement.hpp"

// Where a program's matrices lie. All sizes are in bytes.
namespace coopcheck::generator {

// The output starts with a word that says that the shader ran.
inline constexpr uint32_t first_output_offset = 64;

uint32_t pointee_bytes(const Type& type);
// What an offset and a stride must be multiples of.
uint32_t granule(const Type& type, Layout layout);
// Whether every offset is aligned as a tensor's must be.
inline bool suits_tensors(const Type& type, Layout layout) { return granule(type, layout) % 16 == 0; }

// Enough for one matrix at any offset and stride that the generator draws. A type has this much of the input, and
// this much shared memory for each subgroup if it is exchanged.
uint32_t room_for(const MatrixType& type);
// Where a type's part of the input starts; for the number of types, where the input ends.
uint32_t input_offset(const Program& program, size_t type);

uint32_t tile_stride(const Program& program, const Tile& tile, Layout layout);
// Enough for either layout.
uint32_t slot_bytes(const Program& program, const Tile& tile);

// The corner of a matrix that an access moves.
struct Window {
  uint32_t rows = 0;
  uint32_t columns = 0;
  bool indexed = false;  // Line i lies where line indexed_line(i) would, modulo the number of lines.
};

// It permutes the numbers below any power of two.
inline uint32_t indexed_line(uint32_t line) { return (2 * line * line) + (5 * line) + 3; }
Addresses addresses_in(const MatrixType& type, const Placement& place, const Window& window);

}  // namespace coopcheck::generator
