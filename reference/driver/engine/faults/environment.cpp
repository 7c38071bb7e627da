// Faults that only another feature of Vulkan brings out: float modes, kinds of pointers, large buffers and queues.
#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;
using spv::Capability;

bool is_under(S s, FloatControl control) { return s.decoder.module.declares(control, 32); }
bool transfers(S s) { return s.loads() || s.stores(); }
bool is_blocked(S s) { return transfers(s) && s.last().count > static_cast<uint32_t>(Layout::column_major); }

void flush_subnormals(Dense& matrix) {
  for (Cell& cell : matrix.cells) cell = from_double(matrix.component, to_double(matrix.component, cell, true));
}

void round_to_nearest(Site& s) {
  for (Instruction& instruction : s.code()) instruction.arithmetic.mode.rounding = Rounding::nearest_even;
}

constexpr auto environment_table = std::to_array<Fault>({
    {{"rounding_mode_ignored", "khr", "A product of f32 matrices rounds to nearest under RoundingModeRTZ"},
     [](S s) { return s.gives(Op::OpFMul) && is_under(s, FloatControl::round_to_zero); },
     round_to_nearest},
    {{"overflow_saturates", "khr", "A conversion of a matrix to f16 makes the largest finite number of an infinity"},
     [](S s) { return s.converts() && s.has(Component::f16) && is_under(s, FloatControl::special_values); },
     [](Site& s) { s.code()[1].arithmetic.mode.saturate = true; }},
    {{"store_flushes_subnormals", "khr", "A column-major store flushes subnormals under DenormFlushToZero"},
     [](S s) { return s.stores() && s.has(Layout::column_major) && is_under(s, FloatControl::denorm_flush); },
     flush_subnormals},
    {{"offset_loses_top_bit", "khr", "A load keeps 31 bits of an offset that comes from the push constants"},
     [](S s) { return s.loads() && s.has(Storage::StorageBuffer) && s.comes_from(s.source[0], Storage::PushConstant); },
     [](Transfer& t) { t.memory.offset &= INT32_MAX; }},
    {{"address_loses_carry", "khr", "A store through a buffer address keeps 32 bits of its offset in the buffer"},
     [](S s) { return s.stores() && s.has(Storage::PhysicalStorageBuffer); },
     [](Transfer& t) { t.memory.offset &= UINT32_MAX; }},
    {{"untyped_stride_halved", "khr", "A load through an untyped pointer takes half of its stride"},
     [](S s) { return s.loads() && s.operand(0).untyped; },
     [](Transfer& t) { t.stride /= 2; }},
    {{"shared_pointer_choice_permutes", "khr",
      "A load through a selected pointer to shared memory swaps neighbouring rows"},
     [](S s) { return s.loads() && s.has(Storage::Workgroup) && s.definition(s.source[0]).op == Op::OpSelect; },
     swap_row_pairs},
    {{"member_offset_ignored", "khr", "A load from a block in shared memory starts at the block's beginning"},
     [](S s) {
       return s.loads() && s.has(Storage::Workgroup) &&
              s.decoder.module.declares(Capability::WorkgroupMemoryExplicitLayoutKHR);
     },
     drop_offset},
    {{"replicated_matrix_is_zero", "khr", "OpCompositeConstructReplicateEXT makes a matrix of zeros"},
     [](S s) { return s.gives(Op::OpCompositeConstructReplicateEXT); },
     zero_result},
    {{"later_queue_drops_product", "khr", "On a queue of a later family, a multiply-add leaves out the last product"},
     [](S s) { return s.multiplies() && s.decoder.request.options.later_queue_family; },
     in_a<lose_last_column>},
    {{"pipeline_robustness_ignored", "khr",
      "A row-major load reads past the range although its pipeline asks for robustness"},
     [](S s) { return s.loads() && s.has(Layout::row_major) && s.enabled(Feature::pipeline_robustness); },
     ignore_range},
    {{"blocks_not_interleaved", "arm", "A load in a blocked layout takes each block by itself"},
     [](S s) { return s.loads() && is_blocked(s); },
     [](Transfer& t) { t.stride = 1; }},
    {{"blocks_stored_in_other_order", "arm", "A store in a blocked layout exchanges the two orders of blocks"},
     [](S s) { return s.stores() && is_blocked(s); },
     flip_layout},
});

}  // namespace

std::span<const Fault> environment_faults() { return environment_table; }

}  // namespace coopcheck::driver
