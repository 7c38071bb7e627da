// Faults of reductions, per-element operations, changes of use, coordinates and QCOM's arrays.
#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;

bool reduces(S s, uint32_t mask) { return s.is(Op::OpCooperativeMatrixReduceEXT) && s.source[1] == mask; }
bool maps(S s) { return s.is(Op::OpCooperativeMatrixPerElementOpEXT); }
bool is_marked_transposed(S s) {
  return s.gives_matrix() && s.decoder.module.decoration(s.source.id, spv::Decoration::CooperativeMatrixTransposeEXT);
}
bool changes_use(S s, Use to) {
  return (s.converts() || s.is(Op::OpCooperativeMatrixConvertUseEXT)) && s.has(to) && s.operand(0).matrix.use != to &&
         !is_marked_transposed(s);
}
bool constructs(S s) { return s.is(Op::OpCompositeConstructCoopMatQCOM); }
bool extracts(S s) { return s.is(Op::OpCompositeExtractCoopMatQCOM); }

void skip_last_member(Reduction& plan) {
  std::vector<uint32_t> kept;
  for (size_t at = 0; at < plan.members.size(); ++at) {
    if ((at + 1) % plan.size != 0) kept.push_back(plan.members[at]);
  }
  if (plan.size > 1) plan = {plan.groups, plan.size - 1, kept};
}

// Groups become runs of consecutive elements.
void group_in_runs(Reduction& plan) { std::ranges::sort(plan.members); }

void swap_coordinates(Coordinate& place) { std::swap(place.row, place.column); }

// `list` pairs each operand's slot with whether it is a matrix.
void repeat_first_component(Site& s) {
  std::vector<uint32_t>& operands = s.last().list;
  for (size_t at = 3; at < operands.size(); at += 2) operands[at] = 0;
}

bool passes(S s, Kind kind) { return maps(s) && s.source.size() > 2 && s.operand(s.source.size() - 1).kind == kind; }

void zero_last_argument(Site& s) {
  // Nothing writes to these slots.
  const Slot zeros = s.decoder.allocate(s.operand(s.source.size() - 1).slots);
  std::vector<uint32_t>& operands = s.last().list;
  operands[operands.size() - 2] = zeros;
}

void swap_result_pairs(Site& s) {
  Decoder& d = s.decoder;
  const Slot correct = d.slot(s.source.id);
  const Slot swapped = d.define();
  const uint32_t count = d.result_type().slots;
  for (uint32_t k = 0; k < count; ++k) d.emit_copy(swapped + k, correct + std::min(k ^ 1U, count - 1), 1);
}

constexpr auto operation_table = std::to_array<Fault>({
    {{"row_reduction_skips_last", "nv2", "A reduction of rows leaves out the last column"},
     [](S s) { return reduces(s, 1) && !s.uses_maintenance1(); },
     skip_last_member},
    {{"square_reduction_takes_runs", "nv2", "A 2×2 reduction combines four neighbours of one row"},
     [](S s) { return reduces(s, 4) && !s.uses_maintenance1(); },
     group_in_runs},
    {{"per_element_coordinates_swapped", "nv2", "A per-element function of a B matrix gets its column as its row"},
     [](S s) { return maps(s) && s.has(Use::b) && !s.uses_maintenance1(); },
     swap_coordinates},
    {{"per_element_extra_stuck", "nv2", "A further matrix of a per-element operation always gives its first component"},
     [](S s) { return maps(s) && !s.uses_maintenance1(); },
     repeat_first_component},
    {{"nv2_integer_reduction_skips_last", "nv2", "NV2's reduction of integers leaves out one element of each group"},
     [](S s) {
       return s.is(Op::OpCooperativeMatrixReduceEXT) && is_integer(s.matrix().component) && !s.uses_maintenance1();
     },
     skip_last_member},
    {{"transpose_copies_bits", "nv2", "OpCooperativeMatrixTransposeNV to another float type copies the bits"},
     [](S s) { return s.is(Op::OpCooperativeMatrixTransposeNV) && !s.has(s.operand(0).component); },
     [](Site& s) { s.replace_operation(Op::OpBitcast); }},
    {{"vector_argument_is_zero", "nv2", "A vector that is passed to NV2's per-element function arrives as zeros"},
     [](S s) { return passes(s, Kind::vector) && !s.uses_maintenance1(); },
     zero_last_argument},
    {{"structure_argument_is_zero", "maintenance1",
      "A structure that is passed to a per-element function arrives as zeros"},
     [](S s) { return passes(s, Kind::structure) && s.uses_maintenance1(); },
     zero_last_argument},
    {{"use_and_sign_change_clamps", "maintenance1", "A change of use and of signedness clears the highest bit"},
     [](S s) {
       return (s.converts() || s.is(Op::OpCooperativeMatrixConvertUseEXT)) &&
              s.operand(0).matrix.use != s.matrix().use && is_integer(s.operand(0).component) &&
              is_integer(s.matrix().component) &&
              is_signed_integer(s.operand(0).component) != is_signed_integer(s.matrix().component);
     },
     [](Site& s) { s.adjust_result(Op::OpBitwiseAnd, low_bits(s.bits() - 1)); }},
    {{"use_change_permutes", "nv2", "Turning an accumulator into an A matrix swaps neighbouring columns"},
     [](S s) { return changes_use(s, Use::a) && !s.uses_maintenance1(); },
     swap_column_pairs},
    {{"transpose_only_relabels", "nv2", "OpCooperativeMatrixTransposeNV of 16-bit components moves no element"},
     [](S s) { return s.is(Op::OpCooperativeMatrixTransposeNV) && s.bits() == 16; },
     [](Site& s) { s.last().literal = 0; }},

    {{"integer_reduction_skips_last", "maintenance1", "A reduction of integers leaves out one element of each group"},
     [](S s) {
       return s.is(Op::OpCooperativeMatrixReduceEXT) && is_integer(s.matrix().component) && s.uses_maintenance1();
     },
     skip_last_member},
    {{"column_reduction_takes_runs", "maintenance1", "A reduction of columns runs along the rows"},
     [](S s) { return reduces(s, 2) && s.uses_maintenance1(); },
     group_in_runs},
    {{"per_element_row_wraps", "maintenance1", "A per-element function of an accumulator gets its row modulo 8"},
     [](S s) { return maps(s) && s.has(Use::accumulator) && s.uses_maintenance1(); },
     [](Coordinate& at) { at.row %= 8; }},
    {{"back_to_accumulator_permutes", "maintenance1", "Turning an operand into an accumulator swaps neighbouring rows"},
     [](S s) { return changes_use(s, Use::accumulator); },
     swap_row_pairs},
    {{"transpose_decoration_ignored", "maintenance1", "A transposing conversion to an A matrix moves no element"},
     [](S s) { return is_marked_transposed(s) && s.has(Use::a); },
     [](Site& s) { s.last().literal = 0; }},
    {{"coordinates_of_b_swapped", "maintenance1", "The coordinates of a B matrix's component come as column and row"},
     [](S s) { return s.is(Op::OpCooperativeMatrixGetCoordinateEXT) && s.operand(0).matrix.use == Use::b; },
     swap_coordinates},

    {{"construct_b_permutes", "qcom", "Making a B matrix from arrays swaps the lines of neighbouring invocations"},
     [](S s) { return constructs(s) && s.has(Use::b); },
     swap_column_pairs},
    {{"construct_loses_last_line", "qcom", "Making an f32 A matrix from arrays loses the last invocation's line"},
     [](S s) { return constructs(s) && s.has(Use::a) && s.has(Component::f32); },
     lose_last_row},
    {{"extract_accumulator_permutes", "qcom", "Arrays that are taken from an f16 accumulator have their pairs swapped"},
     [](S s) { return extracts(s) && s.operand(0).matrix.use == Use::accumulator && s.operand(0).bits == 16; },
     swap_column_pairs},
    {{"extract_bytes_loses_line", "qcom", "Taking arrays from an 8-bit matrix loses its last row"},
     [](S s) { return extracts(s) && s.operand(0).bits == 8; },
     lose_last_row},
    {{"packed_halves_swapped", "qcom", "An f16 A matrix that is made from words takes each high half first"},
     [](S s) { return constructs(s) && s.has(Use::a) && s.bits() == 16 && s.operand(0).bits == 32; },
     swap_column_pairs},
    {{"array_bitcast_halves_swapped", "qcom", "A bitcast of words to f16 gives each high half first"},
     [](S s) { return s.is(Op::OpBitCastArrayQCOM) && s.decoder.result_type().bits < s.operand(0).bits; },
     swap_result_pairs},
    {{"array_bitcast_drops_sign", "qcom", "A bitcast of an array to s32 loses the highest bit of each element"},
     [](S s) { return s.is(Op::OpBitCastArrayQCOM) && s.decoder.result_type().component == Component::s32; },
     [](Site& s) { s.adjust_result(Op::OpBitwiseAnd, INT32_MAX); }},
    {{"sub_array_start_ignored", "qcom", "A sub-array whose start is no constant starts at 0"},
     [](S s) { return s.is(Op::OpExtractSubArrayQCOM) && !s.decoder.value(s.source[1]).constant; },
     [](Site& s) { s.last().b = 0; }},
});

}  // namespace

std::span<const Fault> operation_faults() { return operation_table; }

}  // namespace coopcheck::driver
