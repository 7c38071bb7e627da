// Faults of tensor addressing and of decode functions.
#include <algorithm>

#include "reference/driver/engine/faults/site.hpp"
#include "reference/driver/engine/instructions/tensor.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;
using Clamp = spv::TensorClampMode;

bool loads(S s) { return s.is(Op::OpCooperativeMatrixLoadTensorNV); }
bool stores(S s) { return s.is(Op::OpCooperativeMatrixStoreTensorNV); }
bool clamps(S s, Clamp mode) { return s.operand(2).clamp == mode; }
const Type* view(S s) { return s.last().operand_types[2]; }
bool decodes(S s, size_t functions) { return loads(s) && s.last().list.size() == functions; }

// Clamps anew each axis on which the element lies outside.
template <int64_t (*Clamped)(int64_t, int64_t)>
void reclamp(TensorElement& element) {
  for (uint32_t axis = 0; element.fate == Fate::addressed && axis < element.tensor.rank; ++axis) {
    const int64_t wanted = element.wanted[axis];
    const int64_t size = element.tensor.layout.dimension[axis];
    if (wanted < 0 || wanted >= size) element.at[axis] = static_cast<uint32_t>(Clamped(wanted, size));
  }
}

int64_t mirrored_with_edge(int64_t wanted, int64_t size) {
  const int64_t phase = (wanted % (2 * size) + 2 * size) % (2 * size);
  return std::min(phase, 2 * size - 1 - phase);
}
int64_t repeated_unsigned(int64_t wanted, int64_t size) { return static_cast<uint32_t>(wanted) % size; }
int64_t far_edge(int64_t /*wanted*/, int64_t size) { return size - 1; }

void widen_last_axis(Tensor& tensor) { ++tensor.layout.dimension[tensor.rank - 1]; }

void invert_permutation(Tensor& tensor) {
  const Axes given = tensor.permutation;
  for (uint32_t axis = 0; axis < tensor.view_rank; ++axis) tensor.permutation[given[axis]] = axis;
}

void run_forget_offsets(Subgroup& s, const Instruction& i) {
  constexpr Slot offsets = offsetof(TensorLayout, offset) / sizeof(uint32_t);
  for (size_t axis = 0; axis < i.list.size() / 2; ++axis)
    s.copy(i.result + offsets + static_cast<Slot>(axis), i.list[2 * axis], 1);
}

void replace_offsets(Site& s) {
  Instruction again = s.last();
  again.run = run_forget_offsets;
  s.decoder.emit(std::move(again));
}

void keep_operand(Site& s) { s.decoder.define_as(s.decoder.slot(s.source[0])); }

constexpr auto tensor_table = std::to_array<Fault>({
    {{"mirror_doubles_edge", "nv2", "A load that mirrors repeats the element at the edge"},
     [](S s) { return loads(s) && clamps(s, Clamp::RepeatMirrored); },
     reclamp<mirrored_with_edge>},
    {{"repeat_is_unsigned", "nv2", "A load that repeats takes a negative coordinate as unsigned"},
     [](S s) { return loads(s) && clamps(s, Clamp::Repeat); },
     reclamp<repeated_unsigned>},
    {{"negative_clamps_to_far_edge", "nv2", "A load that clamps takes a negative coordinate to the far edge"},
     [](S s) { return loads(s) && clamps(s, Clamp::ClampToEdge); },
     reclamp<far_edge>},
    {{"clamp_value_ignored", "nv2", "A load of 16-bit components fills with zero, not with the clamp value"},
     [](S s) { return loads(s) && s.bits() == 16; },
     [](Tensor& t) { t.layout.clamp_value = 0; }},
    {{"store_passes_edge", "nv2", "A store without a view writes one element past the end of the last axis"},
     [](S s) { return stores(s) && view(s) == nullptr && !clamps(s, Clamp::Undefined); },
     widen_last_axis},
    {{"second_slice_replaces_offset", "nv2", "Slicing a layout of three axes replaces its offsets, and does not add"},
     [](S s) { return s.is(Op::OpTensorLayoutSliceNV) && s.operand(0).length == 3; },
     replace_offsets},
    {{"strides_of_five_axes_ignored", "nv2", "Strides that are set on a layout of five axes are ignored"},
     [](S s) { return s.is(Op::OpTensorLayoutSetStrideNV) && s.operand(0).length == 5; },
     keep_operand},
    {{"view_permutation_inverted", "nv2", "A load applies the inverse of its view's permutation"},
     [](S s) { return loads(s) && view(s) != nullptr; },
     invert_permutation},
    {{"view_strides_ignored", "nv2", "Strides that are set on a view are ignored"},
     [](S s) { return s.is(Op::OpTensorViewSetStrideNV); },
     keep_operand},
    {{"clipped_elements_overwritten", "nv2", "A load gives clipped elements the clamp value, not their old one"},
     [](S s) { return loads(s) && view(s) != nullptr; },
     [](TensorElement& e) { e.fate = e.fate == Fate::clipped ? Fate::outside : e.fate; }},
    {{"store_clip_one_row_short", "nv2", "A store leaves out the last row of its clip rectangle"},
     [](S s) { return stores(s) && view(s) != nullptr; },
     [](Tensor& t) { t.view.rows -= t.view.rows != 0 ? 1 : 0; }},
    {{"outer_block_coordinate_lost", "nv2", "A decoder gets 0 as its first coordinate within the block"},
     [](S s) { return decodes(s, 1); },
     [](DecodeCall& call) { call.in_block[0] = 0; }},
    {{"odd_rows_of_blocks_misplaced", "kernel",
      "If blocks are no whole words, those of odd rows are decoded two bytes late"},
     [](S s) { return decodes(s, 1); },
     [](DecodeCall& call) { call.address += call.block_bytes % 4 != 0 && call.block[0] % 2 == 1 ? 2 : 0; }},

    {{"vector_of_8_halves_swapped", "decode_vector", "The halves of a decoded vector of 8 are swapped"},
     [](S s) { return decodes(s, 2); },
     [](DecodedPart& part) { part.component ^= part.width == 8 ? 4 : 0; }},
    {{"vector_reversed_in_view", "decode_vector", "Under a view, a decoded vector of 4 is taken backwards"},
     [](S s) { return decodes(s, 2) && view(s) != nullptr; },
     [](DecodedPart& part) { part.component ^= part.width == 4 ? 3 : 0; }},
    {{"vector_of_2_repeats_first", "decode_vector", "Both elements of a decoded f16 pair get the first component"},
     [](S s) { return decodes(s, 2) && s.has(Component::f16); },
     [](DecodedPart& part) { part.component = part.width == 2 ? 0 : part.component; }},
    {{"vector_coordinate_counts_groups", "decode_vector",
      "For an A matrix, the vector decoder's last coordinate counts vectors"},
     [](S s) { return decodes(s, 2) && s.has(Use::a); },
     [](DecodeCall& call) { call.in_block[call.tensor.rank - 1] /= call.width; }},
    {{"vector_block_coordinates_swapped", "decode_vector",
      "With three axes, the vector decoder's outer block coordinates are swapped"},
     [](S s) { return decodes(s, 2) && s.operand(2).length == 3; },
     [](DecodeCall& call) {
       if (call.width > 1) std::swap(call.block[0], call.block[1]);
     }},
    {{"scalar_fallback_misplaced", "decode_vector",
      "Where a vector is cut, the scalar decoder gets the next coordinate"},
     [](S s) { return decodes(s, 2); },
     [](DecodeCall& call) { call.in_block[call.tensor.rank - 1] ^= call.width == 1 ? 1 : 0; }},
});

}  // namespace

std::span<const Fault> tensor_faults() { return tensor_table; }

}  // namespace coopcheck::driver
