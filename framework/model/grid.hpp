#pragma once

#include <cstdint>
#include <vector>

#include "framework/model/device/component.hpp"

namespace coopcheck {

// A row-major table of anything.
template <class T>
struct Grid {
  uint32_t rows = 0;
  uint32_t columns = 0;
  std::vector<T> values;

  Grid() = default;
  Grid(uint32_t row_count, uint32_t column_count, const T& fill = {})
      : rows(row_count), columns(column_count), values(size_t{row_count} * column_count, fill) {}

  T& operator()(uint32_t row, uint32_t column) { return values[(size_t{row} * columns) + column]; }
  const T& operator()(uint32_t row, uint32_t column) const { return values[(size_t{row} * columns) + column]; }
  bool operator==(const Grid&) const = default;
};

// The grid of `element(row, column)`, called in row-major order.
template <class Element>
auto tabulate(uint32_t rows, uint32_t columns, Element element) {
  Grid<decltype(element(0U, 0U))> grid(rows, columns);
  for (uint32_t row = 0; row < rows; ++row) {
    for (uint32_t column = 0; column < columns; ++column) grid(row, column) = element(row, column);
  }
  return grid;
}

// The grid of `function(value)`, called in row-major order.
template <class T, class Function>
auto map_grid(const Grid<T>& grid, Function function) {
  return tabulate(grid.rows, grid.columns, [&](uint32_t row, uint32_t column) { return function(grid(row, column)); });
}

template <class T>
Grid<T> transposed(const Grid<T>& grid) {
  return tabulate(grid.columns, grid.rows, [&](uint32_t i, uint32_t j) { return grid(j, i); });
}

// A closed range of real numbers. NaN is in none.
struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool contains(double value) const { return low <= value && value <= high; }
  bool operator==(const Interval&) const = default;
};

using Reals = Grid<double>;
using Bounds = Grid<Interval>;

// A matrix as a device holds it: each element is its bit pattern, zero-extended.
struct Matrix {
  Component type{};
  Grid<uint64_t> bits;

  [[nodiscard]] uint32_t rows() const { return bits.rows; }
  [[nodiscard]] uint32_t columns() const { return bits.columns; }
  bool operator==(const Matrix&) const = default;
};

inline Matrix transposed(const Matrix& matrix) { return {matrix.type, transposed(matrix.bits)}; }

}  // namespace coopcheck
