// OpCooperativeMatrixLoadKHR and OpCooperativeMatrixStoreKHR.
#include "reference/driver/engine/fault.hpp"
#include "reference/driver/engine/instructions/matrix.hpp"

namespace coopcheck::driver {
namespace {

constexpr uint32_t largest_alignment = 16;

bool is_matrix_store(Op op) { return op == Op::OpCooperativeMatrixStoreKHR || op == Op::OpCooperativeMatrixStoreNV; }

// b is the stride, `count` the layout, and operand_types[0] the pointee.
Transfer plan_transfer(Team team, const Instruction& i) {
  const MatrixType& type = i.type->matrix;
  const bool by_columns = i.count == static_cast<uint32_t>(Layout::column_major);
  Transfer plan{MatrixMemory(team, i, true),           by_columns,       by_columns ? type.columns : type.rows,
                by_columns ? type.rows : type.columns, i.type->bits / 8, i.operand_types[0]->bytes,
                uniform(team, i.b, "the stride")};
  if (plan.stride > INT32_MAX || (plan.stride == 0 && is_matrix_store(i.op))) {
    violate(rule::matrix_operands, "its stride is {}", static_cast<int32_t>(plan.stride));
  }
  const uint32_t line_bytes = plan.line_length * plan.component_bytes;
  if (is_matrix_store(i.op) && plan.lines > 1 && plan.stride * plan.unit_bytes < line_bytes) {
    complain(rule::data_race, "its lines of {} bytes overlap, at a stride of {}", line_bytes,
             plan.stride * plan.unit_bytes);
  }
  const uint32_t alignment = std::min(largest_alignment, line_bytes);
  if (plan.memory.address() % alignment != 0 || plan.stride * plan.unit_bytes % alignment != 0) {
    complain("VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986",
             "its pointer (at byte {}) and its stride ({} bytes) must be aligned to {} bytes", plan.memory.offset,
             plan.stride * plan.unit_bytes, alignment);
  }
  tamper(i, plan);
  return plan;
}

// How many bytes at the start of a line the driver does not choose to count as out of range, although they are not.
uint64_t bytes_honoured(const Transfer& plan, uint64_t line_start) {
  const MatrixMemory& memory = plan.memory;
  const Machine& machine = memory.machine;
  const uint64_t line_bytes = uint64_t{plan.line_length} * plan.component_bytes;
  if (!memory.robust || machine.bindings.robustness == Robustness::none ||
      memory.region.storage != Storage::StorageBuffer) {
    return line_bytes;
  }
  const uint64_t room = memory.region.range.size() - std::min<uint64_t>(memory.region.range.size(), memory.offset);
  const uint64_t extent = (plan.lines - 1) * plan.stride * plan.unit_bytes + line_bytes;
  if (machine.program.style.matrix_checked_whole && extent > room) return 0;
  constexpr uint64_t slack = 8;
  if (machine.program.style.early_bounds && machine.bindings.robustness == Robustness::buffer_access &&
      line_start + line_bytes > room) {
    return room - std::min(room, line_start + slack);
  }
  return line_bytes;
}

// Calls visit(byte offset, element) for the elements that are transferred.
template <class Visit>
void for_each_element(const Transfer& plan, uint32_t columns, Visit visit) {
  const size_t line_step = plan.by_columns ? 1 : columns;
  const size_t step = plan.by_columns ? columns : 1;
  for (uint32_t line = 0; line < plan.lines; ++line) {
    const uint64_t start = line * plan.stride * plan.unit_bytes;
    const uint64_t count = bytes_honoured(plan, start) / plan.component_bytes;
    for (uint64_t k = 0; k < count; ++k) visit(start + k * plan.component_bytes, line * line_step + k * step);
  }
}

void load(Team team, const Instruction& i) {
  const Transfer plan = plan_transfer(team, i);
  Dense matrix(i.type->matrix);
  for_each_element(plan, matrix.columns,
                   [&](uint64_t at, size_t element) { plan.memory.load(at, plan.component_bytes, matrix, element); });
  scatter(team, *i.type, i.result, matrix);
}

void store(Team team, const Instruction& i) {
  const Transfer plan = plan_transfer(team, i);
  Dense matrix = gather(team, *i.type, i.c);
  tamper(i, matrix);
  for_each_element(plan, matrix.columns,
                   [&](uint64_t at, size_t element) { plan.memory.store(at, plan.component_bytes, matrix, element); });
}

}  // namespace

MatrixMemory::MatrixMemory(Team team, const Instruction& instruction, bool may_be_robust)
    : machine(*team[0].machine), robust(may_be_robust && machine.program.robust_matrices) {
  const Place place = machine.place_of(instruction.storage, uniform(team, instruction.a, "the pointer"));
  region = *place.region;
  offset = place.offset;
  if (region.storage == Storage::StorageBuffer && region.bound && region.range.data() == nullptr) {
    violate("VUID-RuntimeSpirv-OpCooperativeMatrix-12379", "its descriptor is null");
  }
  if (address() % instruction.literal != 0) {
    complain("VUID-RuntimeSpirv-PhysicalStorageBuffer64-06315", "address {:#x} is no multiple of {}", address(),
             instruction.literal);
  }
  for (const Index& index : instruction.indices)
    array_bytes = (index.length - team[0].at(index.slot)[0]) * index.stride;
  if (instruction.type->matrix.scope == Scope::subgroup) agent.subgroup = static_cast<uint16_t>(team[0].index);
  agent.reach = instruction.semantics.reach;
  machine.watch.order.start_matrix_access();
  machine.observed.work += instruction.type->matrix.elements();
}

Cell MatrixMemory::address() const { return (is_shared() ? 0 : std::bit_cast<Cell>(region.range.data())) + offset; }

void describe_pointer(Decoder& decoder, uint32_t pointer, MemoryOperands operands, Instruction& access) {
  const Value& known = decoder.value(pointer);
  access.a = decoder.slot(pointer);
  access.storage = known.type->storage;
  access.literal = access.storage == Storage::PhysicalStorageBuffer ? operands.alignment : 1;
  access.semantics.reach = operands.reach;
  if (access.storage != Storage::Workgroup && access.result == 0)
    decoder.program.buffer_grain = std::min(decoder.program.buffer_grain, access.type->bits / 8);
  access.operand_types[0] = known.type->untyped ? known.type->element : known.pointee;
  if (known.last_index.stride != 0) access.indices = {known.last_index};
  if (access.storage == Storage::Workgroup) {
    decoder.program.shared_grain = std::min(decoder.program.shared_grain, access.type->bits / 8);
  } else if (access.storage != Storage::StorageBuffer && access.storage != Storage::PhysicalStorageBuffer) {
    violate("VUID-StandaloneSpirv-Pointer-08973", "its pointer leads to no storage buffer and no shared memory");
  }
}

bool decode_matrix_transfer(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  const bool stores = is_matrix_store(source.op);
  const bool is_nv = source.op == Op::OpCooperativeMatrixLoadNV || source.op == Op::OpCooperativeMatrixStoreNV;
  if (!stores && !is_nv && source.op != Op::OpCooperativeMatrixLoadKHR) return false;
  const Type& type = stores ? d.type_of(source[1]) : d.result_type();
  size_t at = stores ? 2 : 1;
  Instruction access{.result = stores ? 0 : d.define(), .c = stores ? d.slot(source[1]) : 0, .type = &type};
  access.together = stores ? store : load;
  // The older extension has the stride first, and a Boolean for the layout.
  const uint32_t stride = source[is_nv ? at : at + 1];
  access.count = d.constant32(source[is_nv ? at + 1 : at]);
  at += 2;
  if (access.count > static_cast<uint32_t>(Layout::column_major)) {
    access.together = blocked_transfer(d, access.count, type, stride, stores);
  }
  access.b = d.slot(stride);
  describe_pointer(d, source[0], read_memory_operands(d, source, at), access);
  d.emit_together(type, std::move(access));
  return true;
}

}  // namespace coopcheck::driver
