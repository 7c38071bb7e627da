#include "cases/nv2/tensor_form.hpp"

#include <numeric>

namespace coopcheck {
namespace {

using Sizes = std::vector<uint32_t>;

// The masks in shaders/nv2/tensor.comp claim this.
constexpr uint32_t claimed_alignment = 16;

// `count` sizes whose product is `total`.
Sizes factors_of(uint32_t total, size_t count, Random& random) {
  Sizes sizes(count, 1);
  for (uint32_t prime = 2; total > 1; ++prime) {
    for (; total % prime == 0; total /= prime) sizes[random.below(count)] *= prime;
  }
  return sizes;
}

// Sizes that the matrix fills exactly when axes are walked in `order`. Unless `scrambled`, a row is the fastest axis.
Sizes tiling_sizes(const MatrixType& type, const Sizes& order, bool scrambled, Random& random) {
  if (scrambled || order.size() == 1) return factors_of(type.elements(), order.size(), random);
  Sizes walked = factors_of(type.rows, order.size() - 1, random);
  walked.push_back(type.columns);
  Sizes sizes(order.size());
  for (size_t d = 0; d < order.size(); ++d) sizes[order[d]] = walked[d];
  return sizes;
}

Sizes identity_order(size_t rank) {
  Sizes order(rank);
  std::iota(order.begin(), order.end(), 0U);
  return order;
}

// Packed strides for axes that nest in `order`.
Sizes nested_strides(const Sizes& sizes, const Sizes& order) {
  Sizes strides(sizes.size());
  uint32_t stride = 1;
  for (size_t d = sizes.size(); d-- > 0; stride *= sizes[order[d]]) strides[order[d]] = stride;
  return strides;
}

TensorView random_view(const MatrixType& type, const ViewForm& form, bool scrambled, Random& random) {
  TensorView view{.permutation = form.permutation, .has_dimensions = form.extents != Extents::spans};
  if (view.has_dimensions) {
    view.extents = tiling_sizes(type, form.permutation, scrambled, random);
    Sizes order = identity_order(view.extents.size());
    if (form.extents == Extents::strided) random.shuffle(order);
    view.strides = nested_strides(view.extents, order);
  }
  if (form.clipped) {
    // A clip may run past the matrix.
    view.clip_row = random.below(type.rows / 2);
    view.clip_rows = 1 + random.below(type.rows);
    view.clip_column = random.below(type.columns / 2);
    view.clip_columns = 2 + random.below(type.columns + 2);
  }
  return view;
}

// Sets the offset and the dimension. Small margins keep a tensor of rank 5 small.
void place_axis(TensorAxis& axis, Overhang overhang, uint32_t margin, Random& random) {
  const auto span = static_cast<int32_t>(axis.span);
  const auto within_span = [&] { return static_cast<int32_t>(1 + random.below(std::max(span / 2, 1))); };
  auto lead = static_cast<int32_t>(random.below(margin + 1));
  auto trail = static_cast<int32_t>(random.below(margin + 1));
  // An axis of one element would be wholly outside, and take everything with it.
  if (span > 1 && (overhang == Overhang::before || overhang == Overhang::around)) lead = -within_span();
  if (span > 1 && (overhang == Overhang::beyond || overhang == Overhang::around)) trail = -within_span();
  // Mirroring needs two elements.
  axis.dimension = static_cast<uint32_t>(std::max(lead + span + trail, 2));
  axis.offset = lead;
  if (overhang == Overhang::outside) {
    const auto distance = static_cast<int32_t>(axis.dimension + axis.span + random.below(3 * axis.dimension));
    axis.offset = random.coin() ? distance : -distance;
  }
}

void align_inner_axis(TensorAxis& axis, ClampMode mode) {
  const auto step = static_cast<int32_t>(claimed_alignment);
  const int32_t rest = ((axis.offset % step) + step) % step;
  if (rest == 0) return;
  // Away from zero, so that a margin or an overhang stays one.
  axis.offset += axis.offset < 0 ? -rest : step - rest;
  if (axis.offset > 0 || mode == ClampMode::undefined) axis.dimension += claimed_alignment;
}

// Each stride covers the axis inside it, as setTensorLayoutStrideNV demands.
void set_strides(TensorLayout& layout, const TensorForm& form, bool scrambled, Random& random) {
  const bool given = form.strides != Strides::implied;
  size_t stride = form.strides == Strides::given && scrambled ? 1 + random.below(2) : 1;
  for (size_t d = layout.axes.size(); d-- > 0;) {
    TensorAxis& axis = layout.axes[d];
    axis.stride = static_cast<uint32_t>(stride);
    stride = (stride * ceil_divide(axis.dimension, axis.block)) + (given ? random.below(4) : 0);
    if (form.strides == Strides::aligned) stride = round_up(stride, claimed_alignment);
  }
}

Overhang overhang_of_axis(Overhang overhang, bool is_chosen_axis, ClampMode mode, Random& random) {
  if (mode == ClampMode::undefined || overhang == Overhang::ragged) return Overhang::inside;
  if (overhang == Overhang::outside) return is_chosen_axis ? overhang : Overhang::inside;
  return overhang == Overhang::random ? static_cast<Overhang>(random.below(4)) : overhang;
}

// Moves the span along with the tensor's end, so that it overhangs that end as before.
void fit_to_blocks(TensorAxis& axis, bool ragged) {
  const auto dimension =
      static_cast<uint32_t>(round_up(axis.dimension, axis.block)) + (ragged && axis.block > 1 ? 1 : 0);
  if (axis.offset >= 0) axis.offset += static_cast<int32_t>(dimension - axis.dimension);
  axis.dimension = dimension;
}

}  // namespace

bool has_ragged_blocks(const TensorForm& form) {
  const auto has_blocks = [](uint32_t block) { return block > 1; };
  return form.strides == Strides::implied && form.blocks.size() > 1 &&
         std::any_of(form.blocks.begin() + 1, form.blocks.end(), has_blocks);
}

Geometry random_geometry(const MatrixType& type, const TensorForm& form, Overhang overhang, Random& random) {
  const bool scrambled = overhang == Overhang::random && random.coin();
  Geometry geometry{.layout = {.mode = form.mode}};
  if (form.view) geometry.view = random_view(type, *form.view, scrambled, random);
  const bool permuted = geometry.view && !geometry.view->has_dimensions;
  Sizes spans =
      tiling_sizes(type, permuted ? geometry.view->permutation : identity_order(form.rank), scrambled, random);
  if (scrambled) {
    // A span need not be the matrix's size. A smaller one wraps around, which only a load may do.
    uint32_t& span = spans[random.below(form.rank)];
    span = form.direction == Direction::load && random.coin() ? 1 + random.below(span) : span + random.below(3);
  }

  const uint32_t chosen_axis = random.below(form.rank);
  for (uint32_t d = 0; d < form.rank; ++d) {
    TensorAxis axis{.block = form.blocks.empty() ? 1 : form.blocks[d], .span = spans[d]};
    const uint32_t margin = (form.rank > 3 ? 1 : 3) + axis.block - 1;
    place_axis(axis, overhang_of_axis(overhang, d == chosen_axis, form.mode, random), margin, random);
    if (d > 0 && has_ragged_blocks(form)) fit_to_blocks(axis, overhang == Overhang::ragged);
    geometry.layout.axes.push_back(axis);
    geometry.first_offsets.push_back(static_cast<int32_t>(random.between(-9, 9)));
  }
  if (form.strides == Strides::aligned) align_inner_axis(geometry.layout.axes.back(), form.mode);
  set_strides(geometry.layout, form, scrambled, random);
  return geometry;
}

std::string_view name_of(Strides strides) {
  constexpr std::array<std::string_view, 3> names{"implied", "given", "aligned"};
  return names[static_cast<size_t>(strides)];
}

std::string_view name_of(Extents extents) {
  constexpr std::array<std::string_view, 3> names{"spans", "dims", "strided"};
  return names[static_cast<size_t>(extents)];
}

std::string_view name_of(Overhang overhang) {
  constexpr std::array<std::string_view, 7> names{"inside",  "before", "beyond", "around",
                                                  "outside", "random", "ragged"};
  return names[static_cast<size_t>(overhang)];
}

}  // namespace coopcheck
