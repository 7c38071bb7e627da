#include "cases/support/placement.hpp"

#include <algorithm>

namespace coopcheck {

uint32_t line_count(const MatrixType& type, Layout layout) {
  return layout == Layout::row_major ? type.rows : type.columns;
}

size_t line_bytes(const MatrixType& type, Layout layout) { return type.bytes() / line_count(type, layout); }

size_t required_alignment(const MatrixType& type, Layout layout) {
  return std::min<size_t>(16, line_bytes(type, layout));
}

Placement least_placement(const MatrixType& type, Layout layout) {
  return {layout, 0, round_up(line_bytes(type, layout), required_alignment(type, layout))};
}

Placement plain_placement(const MatrixType& type, uint32_t tile) {
  const size_t stride = least_placement(type, Layout::row_major).stride;
  return {Layout::row_major, tile * stride * type.rows, stride};
}

Addresses addresses_of(Component type, uint32_t rows, uint32_t columns, const Placement& place) {
  const size_t row_step = place.layout == Layout::row_major ? place.stride : bytes_of(type);
  const size_t column_step = place.layout == Layout::row_major ? bytes_of(type) : place.stride;
  return tabulate(rows, columns, [&](uint32_t row, uint32_t column) {
    return place.offset + (row * row_step) + (column * column_step);
  });
}

Addresses packed_addresses(Component type, uint32_t rows, uint32_t columns) {
  return addresses_of(type, rows, columns, {.stride = size_t{columns} * bytes_of(type)});
}

size_t end_of(Component type, const Addresses& addresses) {
  const uint32_t size = bytes_of(type);
  size_t end = 0;
  for (const size_t address : addresses.values) {
    if (address != nowhere) end = std::max(end, address + size);
  }
  return end;
}

}  // namespace coopcheck
