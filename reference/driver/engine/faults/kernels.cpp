// Faults that only the constructs of shipping kernels meet: specialization, staging and size.
#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;

bool beside_multiply(S s) { return s.module_has(Op::OpCooperativeMatrixMulAddKHR); }

// The instructions that have the current one's opcode and pass the test, up to and including it.
size_t place_among(S s, const SourceTest& test) {
  return s.count_in_module([&](const Source& other) { return &other <= &s.source && s.is(other.op) && test(other); });
}

// Whether a specialization constant is a selection, or is computed from one.
bool is_selected(S s, uint32_t id) {
  const Source& made = s.definition(id);
  if (made.op != Op::OpSpecConstantOp) return false;
  const auto operation = static_cast<Op>(made[0]);
  if (operation != Op::OpIAdd && operation != Op::OpIMul) return operation == Op::OpSelect;
  return is_selected(s, made[1]) || is_selected(s, made[2]);
}

bool loads_from_selected_length(S s) {
  if (!s.loads() || !s.has(Storage::Workgroup)) return false;
  const Source& pointer_type = s.definition(s.root_of(s.source[0]).type_id);
  if (pointer_type.op != Op::OpTypePointer) return false;
  const Source& array = s.definition(pointer_type[1]);
  return array.op == Op::OpTypeArray && is_selected(s, array[1]);
}

size_t matrices_in(const Type& type) {
  if (type.kind == Kind::array) return type.length * matrices_in(*type.element);
  return type.kind == Kind::matrix ? 1 : 0;
}

bool indexes_at_run_time(S s) { return s.is(Op::OpAccessChain) && !s.code().empty() && !s.last().indices.empty(); }

bool stages_vector_from_array(S s) {
  if (!s.is(Op::OpStore) || s.operand(0).storage != Storage::Workgroup || s.operand(1).kind != Kind::vector)
    return false;
  const Source& value = s.definition(s.source[1]);
  return value.op == Op::OpLoad && s.definition(value[0]).op == Op::OpAccessChain &&
         in_registers(s.decoder.type_of(value[0]).storage);
}

bool is_loaded_from_shared(S s, uint32_t matrix) {
  const Source& made = s.origin(matrix);
  return made.op == Op::OpCooperativeMatrixLoadKHR && s.decoder.type_of(made[0]).storage == Storage::Workgroup;
}

bool is_third_uniform_store(S s) {
  return s.stores() && beside_multiply(s) && s.decoder.program.geometry.subgroups() > 1 &&
         place_among(s, [&](const Source& store) {
           return s.comes_from(store[0], Storage::Uniform) && s.comes_from(store[3], Storage::Uniform);
         }) >= 3;
}

void run_cut_offset(Subgroup& s, const Instruction& i) {
  constexpr Cell high_offset_bits = ((Cell{1} << region_shift) - 1) & ~Cell{UINT16_MAX};
  s.each_slowly([&](uint32_t lane) { s.at(i.result)[lane] &= ~high_offset_bits; });
}

constexpr auto kernel_table = std::to_array<Fault>({
    {{"selected_shared_length_short", "khr",
      "A load loses its last row if specialization selects the length of its shared array"},
     loads_from_selected_length,
     lose_last_row},
    {{"specialized_step_short", "khr", "A loop around a matrix load advances by one less than its specialized step"},
     [](S s) {
       return s.is(Op::OpIAdd) && s.decoder.loop_depth != 0 && s.definition(s.source[1]).op == Op::OpSpecConstant &&
              s.decoder.constant(s.source[1]) > 1 && s.module_has(Op::OpCooperativeMatrixLoadKHR);
     },
     [](Site& s) { s.adjust_result(Op::OpISub, 1); }},
    {{"large_array_rows_alias", "khr", "All rows of an array of over 512 matrices share one place"},
     [](S s) { return indexes_at_run_time(s) && matrices_in(*s.decoder.value(s.source[0]).pointee) > 512; },
     [](Site& s) { s.last().indices[0].stride = 0; }},
    {{"long_chain_loses_row", "khr", "The 25th multiply of a shader loses the last row of A"},
     [](S s) { return s.multiplies() && place_among(s, [](const Source&) { return true; }) == 25; },
     in_a<lose_last_row>},
    {{"prefetched_vector_lost", "kernel", "A vector that goes from an array in registers to shared memory is garbage"},
     [](S s) { return stages_vector_from_array(s) && beside_multiply(s); },
     [](Site& s) { s.last().result = 0; }},
    {{"scattered_store_is_zero", "kernel",
      "Beside a multiply, a scalar is stored as 0 if shared memory gave its address"},
     [](S s) {
       return s.is(Op::OpStore) && s.operand(0).storage == Storage::StorageBuffer && beside_multiply(s) &&
              s.comes_from(s.source[0], Storage::Workgroup);
     },
     [](Site& s) { s.last().result = 0; }},
    {{"border_test_off_by_one", "kernel", "Beside a multiply and a barrier, a signed >= is taken for >"},
     [](S s) { return s.is(Op::OpSGreaterThanEqual) && beside_multiply(s) && s.module_has(Op::OpControlBarrier); },
     [](Site& s) { s.replace_operation(Op::OpSGreaterThan); }},
    {{"partial_sum_loses_row", "kernel", "In a loop, adding a matrix from shared memory loses the last row"},
     [](S s) {
       return s.gives(Op::OpFAdd) && s.decoder.loop_depth != 0 && beside_multiply(s) &&
              is_loaded_from_shared(s, s.source[1]);
     },
     lose_last_row},
    {{"float_subgroup_sum_is_zero", "kernel", "Beside a multiply, a subgroup's sum of floats is 0"},
     [](S s) { return s.is(Op::OpGroupNonUniformFAdd) && beside_multiply(s); },
     zero_result},
    {{"third_uniform_store_lost", "kernel",
      "With several subgroups, the third store at a uniform buffer's offset and stride loses its last line"},
     is_third_uniform_store,
     drop_last_line},
    {{"shared_store_layouts_merged", "kernel",
      "Beside a multiply, a column-major store to a shared array loses a line if a row-major one follows"},
     [](S s) {
       return s.stores() && s.has(Storage::Workgroup) && s.has(Layout::column_major) && beside_multiply(s) &&
              s.comes_from(s.source[3], Storage::PushConstant) && s.count_in_module([&](const Source& other) {
                return s.is(other.op) && &other > &s.source && &s.root_of(other[0]) == &s.root_of(s.source[0]) &&
                       s.decoder.constant(other[2]) == 0;
              }) != 0;
     },
     lose_last_row},
    {{"vector_offset_cut_to_16_bits", "kernel",
      "Beside a multiply and a call, the offset of a packed vector wraps at 64 KiB"},
     [](S s) {
       return indexes_at_run_time(s) && s.operand(0).storage == Storage::StorageBuffer &&
              s.decoder.result_type().element->kind == Kind::vector && std::next(&s.source)->op == Op::OpLoad &&
              s.module_has(Op::OpFunctionCall) && s.decoder.result_type().element->component == Component::u32 &&
              beside_multiply(s);
     },
     [](Site& s) { s.decoder.emit({.run = run_cut_offset, .result = s.last().result}); }},
});

}  // namespace

std::span<const Fault> kernel_faults() { return kernel_table; }

}  // namespace coopcheck::driver
