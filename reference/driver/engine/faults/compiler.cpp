// Faults of the compiler around the matrices: registers, control flow, operand sources, subgroups and pipelines.
#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;
using spv::BuiltIn;

bool is_multiply(const Source& source) { return source.op == Op::OpCooperativeMatrixMulAddKHR; }
bool has_matrices(S s) { return s.module_has(Op::OpTypeCooperativeMatrixKHR); }
bool has_multiply(S s) { return s.module_has(Op::OpCooperativeMatrixMulAddKHR); }
const StageOptions& options(S s) { return s.decoder.request.options; }

size_t matrix_variables(S s) {
  return s.count_in_module([&](const Source& other) {
    return other.op == Op::OpVariable && s.decoder.type_of(other.type_id).element->kind == Kind::matrix;
  });
}

bool reuses_a_with_another_b(S s) {
  return s.follows([&](const Source& other) {
    return is_multiply(other) && &s.origin(other[0]) == &s.origin(s.source[0]) &&
           &s.origin(other[1]) != &s.origin(s.source[1]);
  });
}

// The variable that C was loaded from, if it could hold the result.
std::optional<Cell> home_of_c(S s) {
  const Source& load = s.definition(s.source[2]);
  if (load.op != Op::OpLoad || load.type_id != s.source.type_id) return std::nullopt;
  return s.decoder.value(load[0]).fixed;
}

void overwrite_c(Site& s) {
  s.decoder.emit_copy(static_cast<Slot>(home_of_c(s).value_or(0)), s.last().result, s.decoder.result_type().slots);
}

bool follows_row_major_twin(S s) {
  return s.follows([&](const Source& other) {
    return other.op == s.source.op && &s.root_of(other[0]) == &s.root_of(s.source[0]) &&
           s.decoder.constant(other[1]) == 0;
  });
}

bool is_subgroup_operation(const Source& source) {
  return source.op >= Op::OpGroupNonUniformElect && source.op <= Op::OpGroupNonUniformQuadSwap;
}

bool only_loads_and_stores(S s) {
  return has_matrices(s) && !has_multiply(s) &&
         !s.decoder.module.declares(spv::Capability::CooperativeMatrixConversionQCOM) &&
         !s.enabled(Feature::maintenance1_properties2);
}

bool stages_by_lane(S s) {
  return s.is(Op::OpStore) && s.operand(0).storage == Storage::Workgroup && has_matrices(s) &&
         s.operand(0).element->kind == Kind::scalar && s.depends_on(s.source[0], [&](const Source& made) {
           return s.reads(made, BuiltIn::SubgroupLocalInvocationId);
         });
}

bool counts_loop_by_uniform(S s) {
  if (!s.is(Op::OpULessThan) || s.decoder.loop_depth == 0) return false;
  const Source& bound = s.definition(s.source[1]);
  return bound.op == Op::OpLoad && s.decoder.type_of(bound[0]).storage == Storage::Uniform && has_multiply(s) &&
         s.count_in_module([&](const Source& other) { return other.op == Op::OpLoopMerge; }) == 1;
}

bool fills_unread_array(S s) {
  return s.is(Op::OpStore) && s.operand(1).kind == Kind::matrix && s.definition(s.source[0]).op == Op::OpAccessChain &&
         !s.module_has(Op::OpCooperativeMatrixStoreKHR) && !s.module_has(Op::OpCooperativeMatrixStoreTensorNV);
}

void run_forever(Subgroup& /*unused*/, const Instruction& /*unused*/) {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

void run_toward_device_loss(Subgroup& s, const Instruction& /*unused*/) {
  constexpr uint32_t endurance = 2048;
  if (++s.machine->fault_counter == endurance) throw DeviceLost("the device hung in a long run of multiplies");
}

// Such a tile lies at the edge of a GEMM whose M is just above a multiple of the tile's.
void lose_lone_row(Product& product) {
  const auto is_zero = [](Cell cell) { return cell == 0; };
  if (std::all_of(product.a.cells.begin() + product.a.columns, product.a.cells.end(), is_zero)) {
    std::ranges::fill(product.a.cells, 0);
  }
}

constexpr auto compiler_table = std::to_array<Fault>({
    {{"chained_operand_stale", "khr", "A multiply loses the last row of an A that comes from the multiply before"},
     [](S s) { return s.multiplies() && s.depends_on(s.source[0], is_multiply); },
     in_a<lose_last_row>},
    {{"spill_loses_component", "khr", "With over 32 matrix variables, a copy in a loop loses its last component"},
     [](S s) { return s.gives(Op::OpLoad) && s.decoder.loop_depth != 0 && matrix_variables(s) > 32; },
     spoil_copies},
    {{"reused_operand_refused", "khr", "A pipeline is refused if a second multiply takes the same A with another B"},
     [](S s) { return s.multiplies() && reuses_a_with_another_b(s); },
     [](Site&) { throw Refusal("an operand is reused"); }},
    {{"multiply_overwrites_c", "khr", "A multiply accumulates in place, although the variable of C is still needed"},
     [](S s) { return s.multiplies() && home_of_c(s).has_value(); },
     overwrite_c},
    {{"difference_fused_backwards", "khr", "A subtraction that takes the result of a multiply swaps its operands"},
     [](S s) {
       return (s.gives(Op::OpFSub) || s.gives(Op::OpISub)) &&
              (s.depends_on(s.source[0], is_multiply) || s.depends_on(s.source[1], is_multiply));
     },
     [](Site& s) { std::swap(s.last().a, s.last().b); }},

    {{"switch_default_skipped", "khr", "In a shader with matrices, a switch takes its first case for the default"},
     [](S s) { return s.is(Op::OpSwitch) && s.last().list.size() > 1 && has_matrices(s); },
     [](Site& s) { s.last().list[0] = s.last().list[1]; }},
    {{"load_layouts_merged", "khr", "A column-major load becomes row-major after a row-major one from the same array"},
     [](S s) { return s.loads() && s.has(Layout::column_major) && follows_row_major_twin(s); },
     flip_layout},
    {{"store_hoisted_from_loop", "khr", "A store in a loop to a storage buffer does not move on with its offset"},
     [](S s) { return s.stores() && s.decoder.loop_depth != 0 && s.has(Storage::StorageBuffer) && s.has(Use::a); },
     drop_offset},
    {{"uniform_loop_count_crashes", "khr", "The compiler crashes on a multiply whose loop count is a uniform buffer's"},
     counts_loop_by_uniform,
     [](Site&) { static_cast<void>(std::raise(SIGSEGV)); }},
    {{"unread_array_refused", "khr", "A pipeline is refused if it fills an array of matrices and stores none"},
     fills_unread_array,
     [](Site&) { throw Refusal("an array is never read"); }},
    {{"copy_logical_hangs", "khr", "A dispatch never ends once it reaches an OpCopyLogical of matrices"},
     [](S s) { return s.is(Op::OpCopyLogical) && holds_matrix(s.decoder.result_type()); },
     [](Site& s) { s.decoder.emit({.run = run_forever}); }},

    {{"uniform_scale_ignored", "khr", "A matrix is not scaled by a scalar that comes from a uniform buffer"},
     [](S s) { return s.gives(Op::OpMatrixTimesScalar) && s.comes_from(s.source[1], Storage::Uniform); },
     [](Site& s) { s.decoder.define_as(s.decoder.slot(s.source[0])); }},
    {{"shared_stride_ignored", "khr", "A load packs its lines if its stride comes from shared memory"},
     [](S s) { return s.loads() && s.comes_from(s.source[2], Storage::Workgroup); },
     pack_lines},
    {{"subgroup_result_offset_lost", "khr", "A load drops an offset that comes from a subgroup operation"},
     [](S s) { return s.loads() && s.depends_on(s.source[0], is_subgroup_operation); },
     drop_offset},
    {{"shuffle_clobbers_operand", "khr", "In a shader that shuffles, a multiply loses the last column of B"},
     [](S s) { return s.multiplies() && s.module_has(Op::OpGroupNonUniformShuffle); },
     in_b<lose_last_column>},
    {{"atomic_clobbers_matrix", "khr", "In a shader that adds atomically, a stored matrix loses its last row"},
     [](S s) { return s.stores() && s.module_has(Op::OpAtomicIAdd); },
     lose_last_row},

    {{"subgroup_size_changed", "khr", "A shader without a multiply gets half of an unusually large required size"},
     [](S s) {
       return options(s).required_subgroup_size > s.decoder.request.profile.limits.subgroup_size &&
              only_loads_and_stores(s);
     },
     [](Geometry& geometry) { geometry.subgroup_size /= 2; }},
    {{"staging_by_lane_lost", "khr", "Shared memory that is indexed by gl_SubgroupInvocationID receives zeros"},
     stages_by_lane,
     [](Site& s) { s.last().result = 0; }},
    {{"subgroup_id_ignores_height", "khr", "gl_SubgroupID starts again in each row of a workgroup with matrices"},
     [](S s) {
       return s.reads(s.source, BuiltIn::SubgroupId) && s.decoder.program.geometry.size[1] > 1 && has_matrices(s);
     },
     [](Site& s) {
       const Geometry& geometry = s.decoder.program.geometry;
       s.adjust_result(Op::OpUMod, std::max(1U, geometry.size[0] / geometry.subgroup_size));
     }},
    {{"cache_corrupts_types", "khr", "After a round trip through a pipeline cache, loads take the other layout"},
     [](S s) { return s.loads() && options(s).deserialized && !options(s).shader_object; },
     flip_layout},
    {{"shader_binary_corrupts_types", "khr", "A shader object made from a binary stores one line too few"},
     [](S s) { return s.stores() && options(s).deserialized && options(s).shader_object; },
     drop_last_line},
    {{"old_spirv_refused", "khr", "A multiply in a SPIR-V 1.3 module is refused"},
     [](S s) { return s.multiplies() && s.decoder.module.minor_version == 3; },
     [](Site&) { throw Refusal("the module is too old"); }},

    {{"lone_row_lost", "kernel",
      "In a loop, a multiply of 8-bit integers skips an A of which only one row is not zero"},
     [](S s) {
       return s.multiplies() && s.decoder.loop_depth != 0 && s.operand(0).bits == 8 &&
              is_integer(s.operand(0).component);
     },
     lose_lone_row},
    {{"long_run_loses_device", "kernel", "The device is lost after 2048 multiplies in one dispatch"},
     [](S s) { return s.multiplies() && s.decoder.loop_depth != 0; },
     [](Site& s) { s.decoder.emit({.run = run_toward_device_loss}); }},
    {{"softmax_not_normalized", "kernel", "Beside a multiply, a division of scalars gives its dividend"},
     [](S s) { return s.is(Op::OpFDiv) && !s.gives_matrix() && has_multiply(s); },
     [](Site& s) { s.decoder.define_as(s.decoder.slot(s.source[0])); }},
    {{"staged_operand_loses_row", "kernel", "A column-major B that a loop loads from shared memory loses its last row"},
     [](S s) {
       return s.loads() && s.decoder.loop_depth != 0 && s.has(Storage::Workgroup) && s.has(Use::b) &&
              s.has(Layout::column_major);
     },
     lose_last_row},
    {{"bias_loses_column", "kernel", "A load with a constant stride of 0 loses the last column"},
     [](S s) { return s.loads() && s.decoder.value(s.source[2]).constant && s.decoder.constant(s.source[2]) == 0; },
     lose_last_column},
});

}  // namespace

std::span<const Fault> compiler_faults() { return compiler_table; }

}  // namespace coopcheck::driver
