// Faults that only other front ends' spellings meet, and those that need a full device or many tries.
#include <csignal>

#include "framework/model/device/random.hpp"
#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;

bool is_null(S s, uint32_t id) { return s.origin(id).op == Op::OpConstantNull; }

bool has_offset_from(S s, Op op) {
  const Source& chain = s.definition(s.source[0]);
  return chain.op == Op::OpAccessChain && s.definition(chain.operands.back()).op == op;
}

// The chain, if a store writes one component of a plain variable.
const Source* component_written(S s) {
  if (!s.is(Op::OpStore)) return nullptr;
  const Source& chain = s.definition(s.source[0]);
  const Type* const base = chain.op == Op::OpAccessChain ? s.decoder.type_of(chain[0]).element : nullptr;
  return base != nullptr && base->kind == Kind::matrix ? &chain : nullptr;
}

bool writes_literal_component(S s) {
  const Source* const chain = component_written(s);
  return chain != nullptr && s.definition((*chain)[1]).op == Op::OpConstant && s.decoder.constant((*chain)[1]) == 3;
}

bool writes_matrix_never_whole(S s) {
  const Source* const chain = component_written(s);
  if (chain == nullptr) return false;
  const Source& variable = s.definition((*chain)[0]);
  const auto writes_whole = [&](const Source& other) { return other.op == Op::OpStore && other[0] == variable.id; };
  return variable.op == Op::OpVariable && variable.size() == 1 && s.count_in_module(writes_whole) == 0;
}

bool declares(S s, spv::Capability capability) { return s.decoder.module.declares(capability); }

bool stands_beside_small_array(S s) {
  return std::ranges::any_of(s.decoder.program.regions, [](const RegionDeclaration& region) {
    return region.storage == Storage::Workgroup && region.bytes < 16;
  });
}

void lose_line_of_late_workgroup(Transfer& plan) {
  constexpr uint32_t first_late = 1024;
  if (plan.memory.machine.workgroup[0] >= first_late) drop_last_line(plan);
}

// By a hash, so that no pattern in a case can keep missing it, and each run is the same.
void read_early_now_and_then(Transfer& plan) {
  constexpr uint32_t odds = 50;
  if (Random(++plan.memory.machine.fault_counter).below(odds) == 0) drop_last_line(plan);
}

void lose_end_of_shared_memory(Transfer& plan) {
  const uint64_t end = plan.memory.offset + (uint64_t{plan.lines} * plan.stride * plan.unit_bytes);
  if (end == plan.memory.region.range.size()) drop_last_line(plan);
}

constexpr auto idiom_table = std::to_array<Fault>({
    {{"null_factor_is_garbage", "khr", "A multiply takes a null constant A for a matrix of ones"},
     [](S s) { return s.multiplies() && is_null(s, s.source[0]); },
     [](Product& p) { std::ranges::fill(p.a.cells, is_float(p.a.component) ? from_double(p.a.component, 1) : 1); }},
    {{"clamped_offset_lost", "khr", "A load drops an offset that comes straight from OpSelect"},
     [](S s) { return s.loads() && has_offset_from(s, Op::OpSelect); },
     drop_offset},
    {{"deep_negation_loses_row", "khr", "In three loops, a negation of floats loses the last row"},
     [](S s) { return s.gives(Op::OpFNegate) && s.decoder.loop_depth >= 3; },
     lose_last_row},
    {{"literal_component_write_lost", "khr", "A write of the component at the literal index 3 is lost"},
     [](S s) { return writes_literal_component(s) && !writes_matrix_never_whole(s); },
     [](Site& s) {
       for (Instruction& instruction : s.code()) instruction.run = [](Subgroup&, const Instruction&) {};
     }},
    {{"matrix_of_components_crashes", "khr", "The compiler crashes on a matrix that is never written whole"},
     writes_matrix_never_whole,
     [](Site&) { static_cast<void>(std::raise(SIGSEGV)); }},
    {{"divided_tensor_load_loses_row", "nv2", "A division loses the last row of a matrix from a tensor load"},
     [](S s) { return s.gives(Op::OpFDiv) && s.origin(s.source[0]).op == Op::OpCooperativeMatrixLoadTensorNV; },
     lose_last_row},
    {{"full_device_loses_lines", "khr", "From workgroup 1024 on, a load of A in a loop loses a line"},
     [](S s) { return s.loads() && s.has(Use::a) && s.decoder.loop_depth != 0 && s.has(Storage::StorageBuffer); },
     lose_line_of_late_workgroup},
    {{"staging_fails_now_and_then", "khr", "In a loop, one load of A in fifty from shared memory loses a line"},
     [](S s) { return s.loads() && s.has(Use::a) && s.decoder.loop_depth != 0 && s.has(Storage::Workgroup); },
     read_early_now_and_then},
    {{"last_shared_bytes_lost", "khr", "If a shader takes all of the shared memory, a load misses its last bytes"},
     [](S s) {
       return s.loads() && s.has(Storage::Workgroup) &&
              s.decoder.program.shared_bytes >= s.decoder.request.profile.limits.max_compute_shared_memory_size;
     },
     lose_end_of_shared_memory},
    {{"small_array_shifts_tiles", "nv2",
      "Beside a small shared array, a shared B of workgroup scope has columns swapped"},
     [](S s) {
       return s.loads() && s.has(Storage::Workgroup) && s.has(Scope::workgroup) && s.has(Use::b) &&
              s.module_has(Op::OpCooperativeMatrixMulAddKHR) && stands_beside_small_array(s);
     },
     swap_column_pairs},
    {{"split_barrier_clobbers_operand", "khr", "After the first half of a split barrier, a multiply loses a row of A"},
     [](S s) {
       return s.multiplies() &&
              s.follows([](const Source& other) { return other.op == Op::OpControlBarrierArriveEXT; });
     },
     in_a<lose_last_row>},
    {{"older_load_loses_row", "nv", "A column-major OpCooperativeMatrixLoadNV loses the last row"},
     [](S s) { return s.is(Op::OpCooperativeMatrixLoadNV) && s.has(Layout::column_major); },
     lose_last_row},
    {{"wide_index_cut", "khr", "With 64-bit indexing, a load keeps 32 bits of its offset"},
     [](S s) { return s.loads() && declares(s, spv::Capability::Shader64BitIndexingEXT); },
     [](Transfer& t) { t.memory.offset &= UINT32_MAX; }},
});

}  // namespace

std::span<const Fault> idiom_faults() { return idiom_table; }

}  // namespace coopcheck::driver
