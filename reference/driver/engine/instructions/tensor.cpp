#include "reference/driver/engine/instructions/tensor.hpp"

#include <cstddef>

namespace coopcheck::driver {
namespace {

using spv::TensorClampMode;
using Words = std::span<const uint32_t>;

template <class State>
constexpr uint32_t words_in = sizeof(State) / sizeof(uint32_t);
template <class State>
using WordsOf = std::array<uint32_t, words_in<State>>;

uint32_t blocks_along(const TensorLayout& layout, size_t axis) {
  if (layout.block[axis] == 0) violate(rule::tensor_addressing, "the block size of axis {} is 0", axis);
  return static_cast<uint32_t>((uint64_t{layout.dimension[axis]} + layout.block[axis] - 1) / layout.block[axis]);
}

Axes packed_strides(const Axes& sizes, size_t rank) {
  Axes strides{};
  uint32_t product = 1;
  for (size_t axis = rank; axis-- > 0; product *= sizes[axis]) strides[axis] = product;
  return strides;
}

Axes axes_of(Words values) {
  Axes axes{};
  std::ranges::copy(values.first(std::min<size_t>(values.size(), most_axes)), axes.begin());
  return axes;
}

void change(TensorLayout& layout, Op op, Words values) {
  switch (op) {
    case Op::OpCreateTensorLayoutNV: layout = {.block = {1, 1, 1, 1, 1}}; break;
    case Op::OpTensorLayoutSetBlockSizeNV: layout.block = axes_of(values); break;
    case Op::OpTensorLayoutSetDimensionNV: {
      layout.dimension = layout.span = axes_of(values);
      layout.offset = {};
      Axes blocks{};
      for (size_t axis = 0; axis < values.size(); ++axis) blocks[axis] = blocks_along(layout, axis);
      layout.stride = packed_strides(blocks, values.size());
      break;
    }
    case Op::OpTensorLayoutSetStrideNV:
      layout.stride = axes_of(values);
      for (size_t axis = 1; axis < values.size(); ++axis) {
        if (layout.stride[axis - 1] < uint64_t{layout.stride[axis]} * blocks_along(layout, axis)) {
          complain(rule::tensor_addressing, "the stride of axis {} is shorter than axis {}", axis - 1, axis);
        }
      }
      break;
    case Op::OpTensorLayoutSliceNV:
      for (size_t axis = 0; axis < values.size() / 2; ++axis) {
        layout.offset[axis] += values[2 * axis];
        layout.span[axis] = values[2 * axis + 1];
      }
      break;
    default: layout.clamp_value = values[0];
  }
}

void change(TensorView& view, Op op, Words values) {
  switch (op) {
    case Op::OpCreateTensorViewNV: view = {.rows = UINT32_MAX, .columns = UINT32_MAX}; break;
    case Op::OpTensorViewSetDimensionNV:
      view.extent = axes_of(values);
      view.stride = packed_strides(view.extent, values.size());
      break;
    case Op::OpTensorViewSetStrideNV: view.stride = axes_of(values); break;
    default: view = {view.extent, view.stride, values[0], values[1], values[2], values[3]};
  }
}

// a is the old state unless it is 0, and `list` holds the slots of the other operands.
template <class State>
void run_change(Subgroup& s, const Instruction& i) {
  const uint32_t old_words = i.a != 0 ? words_in<State> : 0;
  Mask undefined = s.undefined_in(i.a, old_words);
  bool same_in_all = true;
  for (const Slot slot : i.list) {
    s.require_exact(slot);
    undefined |= s.undefined[slot] & s.active;
    same_in_all = same_in_all && s.is_uniform(slot);
  }
  for (uint32_t k = 0; k < old_words; ++k) same_in_all = same_in_all && s.is_uniform(i.a + k);
  const auto changed = [&](uint32_t lane) {
    WordsOf<State> words{};
    if (has_lane(undefined, lane)) return words;
    for (uint32_t k = 0; k < old_words; ++k) words[k] = static_cast<uint32_t>(s.at(i.a + k)[lane]);
    std::array<uint32_t, 2 * most_axes> values{};
    for (size_t k = 0; k < i.list.size(); ++k) values[k] = static_cast<uint32_t>(s.at(i.list[k])[lane]);
    auto state = std::bit_cast<State>(words);
    change(state, i.op, std::span(values).first(i.list.size()));
    return std::bit_cast<WordsOf<State>>(state);
  };
  if (same_in_all && undefined == 0) {
    Slot slot = i.result;
    for (const uint32_t word : changed(s.first_lane())) s.fill(slot++, word);
    return;
  }
  s.each_slowly([&](uint32_t lane) {
    Slot slot = i.result;
    for (const uint32_t word : changed(lane)) s.set(slot++, lane, word, has_lane(undefined, lane));
  });
}

template <class State>
State read_state(Team team, Slot slot, const char* role) {
  WordsOf<State> words{};
  for (uint32_t& word : words) word = static_cast<uint32_t>(uniform(team, slot++, role));
  return std::bit_cast<State>(words);
}

void require_positive(const Axes& sizes, uint32_t rank, const char* what) {
  for (uint32_t axis = 0; axis < rank; ++axis) {
    if (sizes[axis] == 0) violate(rule::tensor_addressing, "the {} of axis {} is 0", what, axis);
  }
}

uint32_t modulo(int64_t value, int64_t period) { return static_cast<uint32_t>((value % period + period) % period); }

// Nothing for an element that is the clamp value, or is not stored.
std::optional<uint32_t> clamped(const Tensor& tensor, uint32_t axis, int32_t wanted) {
  const int64_t size = tensor.layout.dimension[axis];
  if (tensor.clamp == TensorClampMode::Undefined) {
    violate(rule::out_of_bounds, "coordinate {} lies outside axis {} of {}, and there is no clamp mode", wanted, axis,
            size);
  }
  if (tensor.stores || tensor.clamp == TensorClampMode::Constant) return std::nullopt;
  if (size < (tensor.clamp == TensorClampMode::RepeatMirrored ? 2 : 1)) {
    violate(rule::tensor_addressing, "axis {} has {} elements, too few for its clamp mode", axis, size);
  }
  if (tensor.clamp == TensorClampMode::ClampToEdge) return wanted < 0 ? 0 : size - 1;
  if (tensor.clamp == TensorClampMode::Repeat) return modulo(wanted, size);
  const int64_t phase = modulo(wanted, 2 * size - 2);
  return std::min(phase, 2 * size - 2 - phase);
}

}  // namespace

Type tensor_type(const Decoder& decoder, const Source& source) {
  Type type{.length = decoder.constant32(source[0])};
  if (type.length == 0 || type.length > most_axes) violate(rule::tensor_addressing, "it has {} axes", type.length);
  if (source.op == Op::OpTypeTensorLayoutNV) {
    type.kind = Kind::tensor_layout;
    type.slots = words_in<TensorLayout>;
    type.clamp = static_cast<TensorClampMode>(decoder.constant32(source[1]));
    return type;
  }
  type.kind = Kind::tensor_view;
  type.slots = words_in<TensorView>;
  type.has_dimensions = decoder.constant(source[1]) != 0;
  for (uint32_t axis = 0; axis < type.length; ++axis) type.permutation[axis] = decoder.constant32(source[2 + axis]);
  constexpr Axes identity{0, 1, 2, 3, 4};
  if (!std::is_permutation(identity.begin(), identity.begin() + type.length, type.permutation.begin())) {
    violate(rule::tensor_addressing, "its axes are no permutation");
  }
  return type;
}

Tensor read_tensor(Team team, const Type& layout_type, Slot layout, const Type* view_type, Slot view) {
  Tensor tensor{read_state<TensorLayout>(team, layout, "the tensor layout"), layout_type.length, layout_type.clamp};
  require_positive(tensor.layout.span, tensor.rank, "span");
  require_positive(tensor.layout.block, tensor.rank, "block size");
  if (view_type == nullptr) return tensor;
  tensor.view = read_state<TensorView>(team, view, "the tensor view");
  tensor.view_rank = view_type->length;
  tensor.permutation = view_type->permutation;
  if (!view_type->has_dimensions) {
    if (tensor.view_rank != tensor.rank)
      violate(rule::tensor_addressing, "a view without dimensions needs the layout's rank");
    tensor.view.extent = tensor.layout.span;
    tensor.view.stride = packed_strides(tensor.layout.span, tensor.rank);
  }
  require_positive(tensor.view.extent, tensor.view_rank, "view's dimension");
  const TensorView& clip = tensor.view;
  if (clip.rows > UINT32_MAX - clip.first_row || clip.columns > UINT32_MAX - clip.first_column) {
    violate(rule::tensor_addressing, "the end of the clip rectangle overflows");
  }
  return tensor;
}

TensorElement locate(const Tensor& tensor, uint32_t row, uint32_t column) {
  TensorElement element{tensor};
  uint32_t position = row * tensor.matrix_columns + column;
  if (tensor.view_rank != 0) {
    const TensorView& view = tensor.view;
    if (row < view.first_row || row - view.first_row >= view.rows || column < view.first_column ||
        column - view.first_column >= view.columns) {
      return {tensor, Fate::clipped};
    }
    uint32_t rest = (row - view.first_row) * std::min(tensor.matrix_columns, view.columns) + column - view.first_column;
    position = 0;
    for (uint32_t turn = tensor.view_rank; turn-- > 0;) {
      const uint32_t axis = tensor.permutation[turn];
      position += rest % view.extent[axis] * view.stride[axis];
      rest /= view.extent[axis];
    }
  }
  for (uint32_t axis = tensor.rank; axis-- > 0;) {
    element.at[axis] = position % tensor.layout.span[axis] + tensor.layout.offset[axis];
    element.wanted[axis] = static_cast<int32_t>(element.at[axis]);
    position /= tensor.layout.span[axis];
    if (element.wanted[axis] >= 0 && element.at[axis] < tensor.layout.dimension[axis]) continue;
    const std::optional<uint32_t> inside = clamped(tensor, axis, element.wanted[axis]);
    if (!inside) element.fate = Fate::outside;
    element.at[axis] = inside.value_or(0);
  }
  return element;
}

uint64_t index_of(const Tensor& tensor, const Axes& at) {
  uint64_t index = 0;
  for (uint32_t axis = 0; axis < tensor.rank; ++axis) {
    const uint32_t block = tensor.layout.block[axis];
    index += uint64_t{block == 1 ? at[axis] : at[axis] / block} * tensor.layout.stride[axis];
  }
  if (index > UINT32_MAX) violate(rule::out_of_bounds, "index {} needs more than 32 bits", index);
  return index;
}

bool decode_tensor_state(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  const uint32_t rank = source.type_id != 0 ? d.result_type().length : 0;
  size_t operands = 1 + rank;
  switch (source.op) {
    case Op::OpCreateTensorLayoutNV:
    case Op::OpCreateTensorViewNV: operands = 0; break;
    case Op::OpTensorLayoutSliceNV: operands += rank; break;
    case Op::OpTensorLayoutSetClampValueNV: operands = 2; break;
    case Op::OpTensorViewSetClipNV: operands = 5; break;
    case Op::OpTensorLayoutSetBlockSizeNV:
    case Op::OpTensorLayoutSetDimensionNV:
    case Op::OpTensorLayoutSetStrideNV:
    case Op::OpTensorViewSetDimensionNV:
    case Op::OpTensorViewSetStrideNV: break;
    default: return false;
  }
  if (source.size() != operands) violate(rule::tensor_addressing, "it needs {} operands", operands);
  const bool is_layout = d.result_type().kind == Kind::tensor_layout;
  Instruction instruction{is_layout ? run_change<TensorLayout> : run_change<TensorView>, d.define()};
  if (operands != 0) instruction.a = d.slot(source[0]);
  for (const uint32_t id : source.from(1)) instruction.list.push_back(d.slot(id));
  d.emit(std::move(instruction));
  return true;
}

}  // namespace coopcheck::driver
