#include "reference/tensor.hpp"

#include <algorithm>

#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

int64_t modulo(int64_t x, int64_t period) { return ((x % period) + period) % period; }

int64_t clamped(ClampMode mode, int64_t x, int64_t dimension) {
  if (mode == ClampMode::to_edge) return std::clamp<int64_t>(x, 0, dimension - 1);
  if (mode == ClampMode::repeat) return modulo(x, dimension);
  if (dimension < 2) throw SuiteError("the case mirrors a tensor of one element, which is undefined");
  // The edge is not doubled.
  const int64_t period = (2 * dimension) - 2;
  return std::min(modulo(x, period), period - modulo(x, period));
}

TensorView with_dimensions(TensorView view, const TensorLayout& layout) {
  if (view.has_dimensions) return view;
  view.extents.resize(layout.axes.size());
  view.strides.resize(layout.axes.size());
  uint32_t stride = 1;
  for (size_t d = layout.axes.size(); d-- > 0; stride *= layout.axes[d].span) {
    view.extents[d] = layout.axes[d].span;
    view.strides[d] = stride;
  }
  return view;
}

// The element's place in the span, counted with the last axis fastest; nothing if it is clipped.
std::optional<uint64_t> through_view(const TensorView& view, uint32_t row, uint32_t column, uint32_t columns) {
  if (row < view.clip_row || row - view.clip_row >= view.clip_rows) return std::nullopt;
  if (column < view.clip_column || column - view.clip_column >= view.clip_columns) return std::nullopt;
  uint64_t rest = (uint64_t{row - view.clip_row} * std::min(columns, view.clip_columns)) + (column - view.clip_column);
  uint64_t place = 0;
  for (size_t d = view.permutation.size(); d-- > 0;) {
    const uint32_t axis = view.permutation[d];
    place += rest % view.extents[axis] * view.strides[axis];
    rest /= view.extents[axis];
  }
  return place;
}

TensorElement through_layout(const TensorLayout& layout, uint64_t place, bool is_load) {
  TensorElement element;
  for (size_t d = layout.axes.size(); d-- > 0; place /= layout.axes[d].span) {
    const TensorAxis& axis = layout.axes[d];
    int64_t x = static_cast<int64_t>(place % axis.span) + axis.offset;
    if (x < 0 || x >= axis.dimension) {
      if (layout.mode == ClampMode::undefined) throw SuiteError("the case leaves a tensor that has no clamp mode");
      if (!is_load || layout.mode == ClampMode::constant) return {.fate = Fate::outside};
      x = clamped(layout.mode, x, axis.dimension);
    }
    element.block.at(d) = static_cast<uint32_t>(x) / axis.block;
    element.in_block.at(d) = static_cast<uint32_t>(x) % axis.block;
    element.index += uint64_t{element.block[d]} * axis.stride;
  }
  return element;
}

}  // namespace

std::string_view name_of(ClampMode mode) {
  constexpr std::array<std::string_view, 5> names{"unclamped", "constant", "edge", "repeat", "mirror"};
  return names[static_cast<size_t>(mode)];
}

Grid<TensorElement> locate_elements(const TensorLayout& layout, const std::optional<TensorView>& view, uint32_t rows,
                                    uint32_t columns, bool is_load) {
  const TensorView sized = view ? with_dimensions(*view, layout) : TensorView{};
  return tabulate(rows, columns, [&](uint32_t row, uint32_t column) {
    const std::optional<uint64_t> place =
        view ? through_view(sized, row, column, columns) : (uint64_t{row} * columns) + column;
    return place ? through_layout(layout, *place, is_load) : TensorElement{.fate = Fate::clipped};
  });
}

uint64_t index_count(const TensorLayout& layout) {
  uint64_t last = 0;
  for (const TensorAxis& axis : layout.axes) last += uint64_t{(axis.dimension - 1) / axis.block} * axis.stride;
  return last + 1;
}

}  // namespace coopcheck
