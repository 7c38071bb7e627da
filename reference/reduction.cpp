#include "reference/reduction.hpp"

#include <algorithm>
#include <limits>

namespace coopcheck {
namespace {

// The group of an element, as a row and a column in a table of groups. In the result, a 2x2 group is one element.
std::pair<uint32_t, uint32_t> group_of(Reduction reduction, uint32_t row, uint32_t column, uint32_t scale) {
  if (reduction == Reduction::two_by_two) return {row / scale, column / scale};
  return {reduction == Reduction::row ? row : 0, reduction == Reduction::column ? column : 0};
}

}  // namespace

std::string_view name_of(Reduction reduction) {
  constexpr std::array<std::string_view, 4> names{"row", "column", "whole", "2x2"};
  return names[static_cast<size_t>(reduction) - 1];
}

std::string_view name_of(Combiner combiner) { return combiner == Combiner::sum ? "sum" : "max"; }

uint32_t group_size(Reduction reduction, uint32_t rows, uint32_t columns) {
  if (reduction == Reduction::two_by_two) return 4;
  return (reduction == Reduction::row ? 1 : rows) * (reduction == Reduction::column ? 1 : columns);
}

Reals reduced(const Reals& source, Reduction reduction, Combiner combiner, uint32_t rows, uint32_t columns) {
  Reals groups(source.rows, source.columns, combiner == Combiner::sum ? 0 : std::numeric_limits<double>::lowest());
  for (uint32_t row = 0; row < source.rows; ++row) {
    for (uint32_t column = 0; column < source.columns; ++column) {
      const auto [i, j] = group_of(reduction, row, column, 2);
      const double value = source(row, column);
      groups(i, j) = combiner == Combiner::sum ? groups(i, j) + value : std::max(groups(i, j), value);
    }
  }
  return tabulate(rows, columns, [&](uint32_t row, uint32_t column) {
    const auto [i, j] = group_of(reduction, row, column, 1);
    return groups(i, j);
  });
}

}  // namespace coopcheck
