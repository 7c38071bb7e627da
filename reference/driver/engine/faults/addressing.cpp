// Faults of KHR loads and stores.
#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;

uint64_t line_bytes(const Transfer& plan) { return uint64_t{plan.line_length} * plan.component_bytes; }
uint64_t stride_bytes(const Transfer& plan) { return plan.stride * plan.unit_bytes; }

// Through an array of its own components.
bool loads_plainly(S s) { return s.loads() && s.pointee().kind == Kind::scalar && s.pointee().bits == s.bits(); }

void clear_after_each_line(Transfer& plan) {
  if (stride_bytes(plan) <= line_bytes(plan)) return;
  for (uint32_t line = 0; line + 1 < plan.lines; ++line) {
    std::byte* gap = plan.memory.reach(line * stride_bytes(plan) + line_bytes(plan), plan.component_bytes);
    if (gap != nullptr) store_cell(gap, plan.component_bytes, 0);
  }
}

void round_descriptor_offset(Transfer& plan) {
  Region& region = plan.memory.region;
  if (region.buffer.empty()) return;
  const size_t offset = region.range.data() - region.buffer.data();
  region.range = region.buffer.subspan(offset / 64 * 64, region.range.size());
}

bool repeats_shared_array(S s) {
  return s.follows(
      [&](const Source& other) { return other.op == s.source.op && &s.root_of(other[0]) == &s.root_of(s.source[0]); });
}

bool has_shared_array_of_one(S s) {
  return s.count_in_module([&](const Source& other) {
    if (other.op != Op::OpVariable || static_cast<Storage>(other[0]) != Storage::Workgroup) return false;
    const Type& type = *s.decoder.type_of(other.type_id).element;
    return type.kind == Kind::array && type.length == 1;
  }) != 0;
}

constexpr auto addressing_table = std::to_array<Fault>({
    {{"load_stride_counts_components", "khr",
      "A row-major load of f16 through a wider pointee counts its stride in components"},
     [](S s) { return s.loads() && s.has(Component::f16) && s.has(Layout::row_major) && s.pointee().bytes > 2; },
     [](Transfer& t) { t.unit_bytes = t.component_bytes; }},
    {{"store_stride_counts_scalars", "khr", "A store to shared 2-vectors counts its stride in their scalars"},
     [](S s) { return s.stores() && s.has(Storage::Workgroup) && s.pointee().length == 2; },
     [](Transfer& t) { t.unit_bytes /= 2; }},
    {{"load_stride_rounded", "khr", "A column-major load of an 8-bit B matrix rounds a long stride down to 32 bytes"},
     [](S s) { return s.loads() && s.bits() == 8 && s.has(Use::b) && s.has(Layout::column_major); },
     [](Transfer& t) { t.stride -= stride_bytes(t) > 32 ? stride_bytes(t) % 32 / t.unit_bytes : 0; }},
    {{"store_clears_padding", "khr", "A column-major store of bf16 writes a zero after each line"},
     [](S s) { return s.stores() && s.has(Component::bf16) && s.has(Layout::column_major); },
     clear_after_each_line},
    {{"address_store_ignores_stride", "khr", "A store of an f32 accumulator through a buffer address packs its lines"},
     [](S s) {
       return s.stores() && s.has(Storage::PhysicalStorageBuffer) && s.has(Component::f32) && s.has(Use::accumulator);
     },
     pack_lines},
    {{"zero_stride_means_packed", "khr",
      "A column-major load of an f32 accumulator takes a stride of 0 for packed lines"},
     [](S s) {
       return loads_plainly(s) && s.has(Use::accumulator) && s.has(Component::f32) && s.has(Layout::column_major);
     },
     [](Transfer& t) {
       if (t.stride == 0) pack_lines(t);
     }},
    {{"short_stride_raised", "khr", "A load of a shared f16 B matrix raises the stride of lines that overlap in part"},
     [](S s) { return loads_plainly(s) && s.has(Storage::Workgroup) && s.has(Component::f16) && s.has(Use::b); },
     [](Transfer& t) {
       if (t.stride != 0 && stride_bytes(t) < line_bytes(t)) pack_lines(t);
     }},
    {{"descriptor_offset_rounded", "khr", "A column-major load of f32 rounds the descriptor's offset down to 64 bytes"},
     [](S s) {
       return loads_plainly(s) && s.has(Component::f32) && s.has(Layout::column_major) && s.has(Storage::StorageBuffer);
     },
     round_descriptor_offset},
    {{"address_aligned_to_16", "khr", "A load of bytes through a buffer address drops its low four bits"},
     [](S s) { return s.loads() && s.bits() == 8 && s.has(Storage::PhysicalStorageBuffer); },
     [](Transfer& t) { t.memory.offset &= ~uint64_t{15}; }},
    {{"shared_loads_return_first_tile", "khr", "Further loads from one shared array all return its first tile"},
     [](S s) { return s.loads() && s.has(Storage::Workgroup) && repeats_shared_array(s); },
     drop_offset},
    {{"shared_array_of_one_misaligns", "khr", "A shared array of one element shifts a tile that another follows", true},
     [](S s) { return s.loads() && s.has(Storage::Workgroup) && has_shared_array_of_one(s); },
     [](Transfer& t) {
       if (t.memory.array_bytes >= uint64_t{2} * t.lines * stride_bytes(t)) t.memory.offset += t.component_bytes;
     }},
    {{"robust_load_ignores_range", "khr", "Under robustBufferAccess2, a column-major load reads past the range"},
     [](S s) { return s.loads() && s.has(Layout::column_major) && s.enabled(Feature::matrix_robust_buffer_access); },
     ignore_range},
    {{"robust_store_ignores_range", "khr",
      "Under robustBufferAccess2, a store of 8-bit components writes past the range"},
     [](S s) { return s.stores() && s.bits() == 8 && s.enabled(Feature::matrix_robust_buffer_access); },
     ignore_range},
    {{"wide_stride_takes_high_word", "khr", "Of a 64-bit stride, the high word is used", true},
     [](S s) { return (s.loads() && s.operand(2).bits == 64) || (s.stores() && s.operand(3).bits == 64); },
     [](Transfer& t) { t.stride >>= 32U; }},
    {{"narrow_stride_loses_byte", "khr", "Of a 16-bit stride, only the low byte is used"},
     [](S s) { return (s.loads() && s.operand(2).bits == 16) || (s.stores() && s.operand(3).bits == 16); },
     [](Transfer& t) { t.stride &= 0xffU; }},
    {{"layout_not_specialized", "khr", "A load whose layout is a specialization constant takes the other layout"},
     [](S s) { return s.loads() && s.definition(s.source[1]).op == Op::OpSpecConstant; },
     flip_layout},
    {{"pointer_step_dropped", "khr",
      "A load whose pointer is made by OpPtrAccessChain starts at the array's beginning"},
     [](S s) { return s.loads() && s.definition(s.source[0]).op == Op::OpPtrAccessChain; },
     drop_offset},

    {{"flexible_load_drops_odd_tile", "nv2",
      "A load of a flexible matrix with an odd multiple of lines loses the last"},
     [](S s) { return s.loads() && s.enabled(Feature::nv2_flexible_dimensions) && s.has(Scope::subgroup); },
     [](Transfer& t) { t.lines -= std::has_single_bit(t.lines) ? 0 : 1; }},
    {{"flexible_store_cuts_long_lines", "nv2",
      "A column-major store of a flexible matrix writes 16 elements a line at most"},
     [](S s) {
       return s.stores() && s.enabled(Feature::nv2_flexible_dimensions) && s.has(Scope::subgroup) &&
              s.has(Layout::column_major);
     },
     [](Transfer& t) { t.line_length = std::min(t.line_length, 16U); }},
    {{"workgroup_load_ignores_layout", "nv2", "A workgroup's load of an A matrix is always row-major"},
     [](S s) { return s.loads() && s.has(Scope::workgroup) && s.has(Use::a) && s.has(Layout::column_major); },
     flip_layout},
    {{"workgroup_store_drops_last_line", "nv2", "A workgroup's store to shared memory leaves out the last line"},
     [](S s) { return s.stores() && s.has(Scope::workgroup) && s.has(Storage::Workgroup); },
     drop_last_line},
});

}  // namespace

std::span<const Fault> addressing_faults() { return addressing_table; }

}  // namespace coopcheck::driver
