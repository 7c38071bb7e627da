#include "cases/generated/memory.hpp"

#include <algorithm>

#include "cases/support/placement.hpp"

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

}  // namespace coopcheck::generator
