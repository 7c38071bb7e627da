// Faults of multiplies, arithmetic and conversions.
#include "reference/driver/engine/faults/site.hpp"
#include "reference/driver/engine/instructions/lanewise.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;
using enum Component;

bool multiplies(S s, Component a) { return s.multiplies() && s.operand(0).component == a; }
bool converts(S s, Component from, Component to) { return s.converts() && s.operand(0).component == from && s.has(to); }
bool is_flexible(S s) { return s.enabled(Feature::nv2_flexible_dimensions) && s.has(Scope::subgroup); }

void take_signs_from_types(Site& s) {
  Instruction& multiply = s.last();
  for (size_t k = 0; k < 2; ++k) {
    const Cell flag = Cell{1} << k;
    multiply.literal =
        is_signed_integer(multiply.operand_types[k]->component) ? multiply.literal | flag : multiply.literal & ~flag;
  }
}

template <uint32_t Bits>
void clear_low_bits(Dense& matrix) {
  for (Cell& cell : matrix.cells) cell &= ~low_bits(Bits);
}

void keep_low_words(Dense& matrix) {
  for (Cell& cell : matrix.cells) cell &= UINT32_MAX;
}

void lose_odd_tile(Product& product) {
  if (!std::has_single_bit(product.a.columns)) lose_last_column(product.a);
}

void drop_a_step_now_and_then(Product& product) {
  thread_local uint32_t steps = 0;
  if (++steps % 128 == 0) std::ranges::fill(product.a.cells, 0);
}

// The instruction that converts the components.
Instruction& conversion(Site& s) { return s.code()[1]; }

constexpr auto number_table = std::to_array<Fault>({
    {{"signs_from_types", "khr", "A multiply takes the signedness of A and B from their types, not from its flags"},
     [](S s) { return s.multiplies() && is_integer(s.matrix().component); },
     take_signs_from_types},
    {{"bytes_permuted", "khr", "A multiply of unsigned 8-bit matrices swaps neighbouring rows of B"},
     [](S s) { return multiplies(s, u8) && s.operand(1).component == u8; },
     in_b<swap_row_pairs>},
    {{"saturation_ignored", "khr", "A saturating multiply-add with a 32-bit result wraps around"},
     [](S s) { return s.multiplies() && s.bits() == 32; },
     [](Product& p) { p.saturating = false; }},
    {{"wrapping_saturates", "khr", "A multiply-add of signed bytes saturates unasked"},
     [](S s) { return multiplies(s, s8); },
     [](Product& p) { p.saturating = true; }},
    {{"narrow_c_not_extended", "khr", "A signed C that is narrower than the result is extended with zeros"},
     [](S s) { return s.multiplies() && is_integer(s.matrix().component) && s.operand(2).bits < s.bits(); },
     [](Product& p) { p.c.component = integer_component(bytes_of(p.c.component), false); }},
    {{"wide_c_cut", "khr", "A multiply-add of 64-bit integers takes only the low word of C"},
     [](S s) { return s.multiplies() && s.bits() == 64 && !s.has(f64); },
     [](Product& p) { keep_low_words(p.c); }},
    {{"fp8_formats_confused", "khr", "A multiply of e4m3 by e5m2 reads both as e4m3"},
     [](S s) { return multiplies(s, e4m3) && s.operand(1).component == e5m2; },
     [](Product& p) { p.b.component = e4m3; }},
    {{"bf16_last_product_dropped", "khr", "A multiply-add into bf16 leaves out the last product"},
     [](S s) { return s.multiplies() && s.has(bf16); },
     in_a<lose_last_column>},
    {{"long_sum_drops_a_step", "khr", "In a shader with a loop, every 128th multiply-add into f16 adds nothing"},
     [](S s) { return s.multiplies() && s.has(f16) && s.module_has(Op::OpLoopMerge); },
     drop_a_step_now_and_then},
    {{"f32_inputs_cut_to_tf32", "khr", "A multiply of f32 keeps 10 fraction bits of A", true},
     [](S s) { return multiplies(s, f32); },
     in_a<clear_low_bits<13>>},
    {{"f32_sum_keeps_14_bits", "khr", "A multiply of f16 into f32 aligns its terms to 14 fraction bits", true},
     [](S s) { return multiplies(s, f16) && s.has(f32); },
     [](Product& p) { p.summation = {.fused = 16, .fraction_bits = 14}; }},

    {{"accumulator_conversion_permutes", "khr",
      "Converting an accumulator between f16 and f32 swaps neighbouring rows"},
     [](S s) {
       return (converts(s, f16, f32) || converts(s, f32, f16)) && s.has(Use::accumulator) &&
              s.operand(0).matrix.use == Use::accumulator;
     },
     swap_row_pairs},
    {{"conversion_to_integer_rounds", "khr", "OpConvertFToS of a matrix rounds down, not toward zero"},
     [](S s) { return s.gives(Op::OpConvertFToS); },
     [](Site& s) {
       conversion(s).run = lanewise([](Scalars x) { return static_cast<Cell>(std::llrint(std::floor(x.real(x.a)))); });
     }},
    {{"fp8_saturation_ignored", "khr", "A saturating conversion of a matrix to fp8 overflows"},
     [](S s) { return s.converts() && is_float8(s.matrix().component); },
     [](Site& s) { conversion(s).arithmetic.mode.saturate = false; }},
    {{"extension_by_type", "khr", "OpSConvert extends a matrix of an unsigned type with zeros"},
     [](S s) { return s.gives(Op::OpSConvert) && !is_signed_integer(s.operand(0).component); },
     [](Site& s) { s.replace_operation(Op::OpUConvert); }},
    {{"division_by_type", "khr", "OpSDiv divides matrices of an unsigned type as unsigned"},
     [](S s) { return s.gives(Op::OpSDiv) && !is_signed_integer(s.matrix().component); },
     [](Site& s) { s.replace_operation(Op::OpUDiv); }},
    {{"bitcast_drops_sign", "khr", "A bitcast of an 8-bit matrix clears the highest bit"},
     [](S s) { return s.gives(Op::OpBitcast) && s.bits() == 8; },
     [](Site& s) { s.adjust_result(Op::OpBitwiseAnd, 0x7f); }},
    {{"negation_is_complement", "khr", "OpSNegate of a 16-bit matrix only inverts the bits"},
     [](S s) { return s.gives(Op::OpSNegate) && s.bits() == 16; },
     [](Site& s) { s.replace_operation(Op::OpNot); }},
    {{"subtraction_swapped", "khr", "OpFSub of B matrices swaps its operands"},
     [](S s) { return s.gives(Op::OpFSub) && s.has(Use::b); },
     [](Site& s) { std::swap(s.last().a, s.last().b); }},
    {{"quotient_imprecise", "khr", "A quotient of f32 matrices loses its last four bits"},
     [](S s) { return s.gives(Op::OpFDiv) && s.has(f32); },
     clear_low_bits<4>},

    {{"flexible_multiply_drops_odd_tile", "nv2",
      "A flexible multiply whose K is an odd multiple loses the last product"},
     [](S s) { return s.multiplies() && is_flexible(s); },
     lose_odd_tile},
    {{"flexible_arithmetic_stops_early", "nv2",
      "Arithmetic on a flexible matrix of over 256 elements loses its last row"},
     [](S s) { return s.calculates() && is_flexible(s) && s.matrix().elements() > 256; },
     lose_last_row},
    {{"flexible_conversion_permutes", "nv2", "Narrowing a flexible matrix swaps neighbouring columns"},
     [](S s) { return s.converts() && is_flexible(s) && s.bits() < s.operand(0).bits; },
     swap_column_pairs},
    {{"workgroup_multiply_misses_subgroup", "nv2", "A multiply by a workgroup of over 64 loses the last column of B"},
     [](S s) { return s.multiplies() && s.matrix().invocations > 64; },
     in_b<lose_last_column>},
    {{"workgroup_arithmetic_misses_row", "nv2", "Integer arithmetic on a workgroup's matrix loses the last row"},
     [](S s) { return s.calculates() && s.has(Scope::workgroup) && is_integer(s.matrix().component); },
     lose_last_row},
    {{"workgroup_conversion_permutes", "nv2", "Widening a workgroup's matrix swaps neighbouring rows"},
     [](S s) { return s.converts() && s.has(Scope::workgroup) && s.bits() > s.operand(0).bits; },
     swap_row_pairs},
    {{"properties2_shape_multiplies_wrongly", "maintenance1",
      "With the new query enabled, a multiply of s8 swaps columns of A"},
     [](S s) { return multiplies(s, s8) && s.enabled(Feature::maintenance1_properties2); },
     in_a<swap_column_pairs>},
});

}  // namespace

std::span<const Fault> number_faults() { return number_table; }

}  // namespace coopcheck::driver
