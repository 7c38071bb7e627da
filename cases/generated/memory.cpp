#include "cases/generated/memory.hpp"

#include <algorithm>

namespace coopcheck::generator {

uint32_t pointee_bytes(const Type& type) {
  return type.pointee_words == 0 ? bytes_of(type.matrix.component) : 4 * type.pointee_words;
}

uint32_t granule(const Type& type, Layout layout) {
  return std::max(static_cast<uint32_t>(required_alignment(type.matrix, layout)), pointee_bytes(type));
}

uint32_t room_for(const MatrixType& type) {
  constexpr size_t most_padding = 80;
  constexpr size_t most_offset = 320;
  size_t room = 0;
  for (const Layout layout : layouts) {
    room = std::max(room, line_count(type, layout) * (round_up(line_bytes(type, layout), 16) + most_padding));
  }
  return static_cast<uint32_t>(room + most_offset);
}

uint32_t input_offset(const Program& program, size_t type) {
  uint32_t offset = 0;
  for (size_t i = 0; i < type; ++i) offset += room_for(program.types[i].matrix);
  return offset;
}

uint32_t tile_stride(const Program& program, const Tile& tile, Layout layout) {
  return static_cast<uint32_t>(round_up(line_bytes(program.types[tile.type].matrix, layout), 16)) + tile.padding;
}

uint32_t slot_bytes(const Program& program, const Tile& tile) {
  uint32_t bytes = 0;
  for (const Layout layout : layouts) {
    bytes = std::max(bytes, line_count(program.types[tile.type].matrix, layout) * tile_stride(program, tile, layout));
  }
  return bytes;
}

Addresses addresses_in(const MatrixType& type, const Placement& place, const Window& window) {
  const Addresses all = addresses_of(type, place);
  return tabulate(window.rows, window.columns, [&](uint32_t row, uint32_t column) {
    if (!window.indexed) return all(row, column);
    return place.layout == Layout::row_major ? all(indexed_line(row) % type.rows, column)
                                             : all(row, indexed_line(column) % type.columns);
  });
}

}  // namespace coopcheck::generator
