// Barriers and atomics.
#include <algorithm>

#include "reference/driver/engine/decoder.hpp"

namespace coopcheck::driver {
namespace {

using Semantics = spv::MemorySemanticsMask;

bool has_any(Cell semantics, Semantics bits) { return (semantics & static_cast<Cell>(bits)) != 0; }
bool orders(Cell semantics) {
  return has_any(semantics, Semantics::Acquire | Semantics::Release | Semantics::AcquireRelease |
                                Semantics::SequentiallyConsistent);
}
bool orders_shared_memory(Cell semantics) {
  return orders(semantics) && has_any(semantics, Semantics::WorkgroupMemory);
}

void run_fence(Subgroup& s, const Instruction& /*unused*/) { s.fenced = true; }

// In both, `literal` says whether the barrier orders shared memory by itself.
void run_subgroup_barrier(Subgroup& s, const Instruction& i) {
  if (i.literal != 0 || s.fenced) s.machine->watch.subgroup_barrier(s.index);
}

void workgroup_barrier(Team team, const Instruction& i) {
  if (i.literal != 0 || std::ranges::all_of(team, &Subgroup::fenced)) team[0].machine->watch.workgroup_barrier();
  for (Subgroup& subgroup : team) subgroup.fenced = false;
}

void decode_control_barrier(Decoder& d, const Source& source) {
  d.note_tangled();
  const auto execution = static_cast<spv::Scope>(d.constant32(source[0]));
  const auto memory = static_cast<spv::Scope>(d.constant32(source[1]));
  const bool orders_memory = orders_shared_memory(d.constant(source[2]));
  if (execution == spv::Scope::Workgroup) {
    d.emit({.run = meet_in_workgroup,
            .literal = static_cast<Cell>(orders_memory && memory != spv::Scope::Subgroup),
            .together = workgroup_barrier});
  }
  d.emit({.run = run_subgroup_barrier, .literal = static_cast<Cell>(orders_memory)});
}

Cell updated(Op op, Cell old, Cell value, Cell comparator, uint32_t bits) {
  const bool is_less = sign_extended(value, bits) < sign_extended(old, bits);
  switch (op) {
    case Op::OpAtomicCompareExchange: return old == comparator ? value : old;
    case Op::OpAtomicIIncrement: return old + 1;
    case Op::OpAtomicIDecrement: return old - 1;
    case Op::OpAtomicIAdd: return old + value;
    case Op::OpAtomicISub: return old - value;
    case Op::OpAtomicSMin: return is_less ? value : old;
    case Op::OpAtomicSMax: return is_less ? old : value;
    case Op::OpAtomicUMin: return std::min(old, value);
    case Op::OpAtomicUMax: return std::max(old, value);
    case Op::OpAtomicAnd: return old & value;
    case Op::OpAtomicOr: return old | value;
    case Op::OpAtomicXor: return old ^ value;
    default: return value;
  }
}

// a is the pointer, b the value and c the comparator.
void run_atomic(Subgroup& s, const Instruction& i) {
  s.require_defined(i.a, "the address");
  s.require_defined(i.b, "the value");
  s.require_defined(i.c, "the comparator");
  Machine& machine = *s.machine;
  const uint32_t bytes = i.type->bytes;
  const bool reads = i.op != Op::OpAtomicStore && i.op != Op::OpAtomicExchange;
  const bool writes = i.op != Op::OpAtomicLoad;
  s.each_slowly([&](uint32_t lane) {
    const auto [region, offset] = machine.place_of(i.storage, s.at(i.a)[lane]);
    std::byte* at = machine.reach(*region, offset, bytes, true);
    if (at == nullptr) return s.set(i.result, lane, 0);
    const bool defined =
        i.storage != Storage::Workgroup ||
        machine.watch.access_atomically(at - machine.shared.data(), bytes, s.agent(lane), reads, writes);
    const Cell old = load_cell(at, bytes);
    if (writes) store_cell(at, bytes, updated(i.op, old, s.at(i.b)[lane], s.at(i.c)[lane], i.type->bits));
    if (writes) machine.note_store(at, i.type->component);
    s.set(i.result, lane, old, !defined);
  });
}

void emit_atomic(Decoder& d, const Source& source, Slot value, Slot comparator) {
  // The watch knows only barriers, so it cannot judge a shader that synchronizes through atomics.
  if (orders_shared_memory(d.constant(source[2]))) d.program.finds_races = false;
  d.emit({.run = run_atomic,
          .result = source.id != 0 ? d.define() : d.allocate(1),
          .a = d.slot(source[0]),
          .b = value,
          .c = comparator,
          .storage = d.type_of(source[0]).storage,
          .type = d.value(source[0]).pointee});
}

}  // namespace

bool decode_synchronization(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  if (source.op == Op::OpControlBarrier) {
    decode_control_barrier(d, source);
  } else if (source.op == Op::OpMemoryBarrier) {
    if (orders_shared_memory(d.constant(source[1]))) d.emit({.run = run_fence});
  } else if (source.op == Op::OpAtomicCompareExchange) {
    emit_atomic(d, source, d.slot(source[4]), d.slot(source[5]));
  } else if (source.op >= Op::OpAtomicLoad && source.op <= Op::OpAtomicXor &&
             source.op != Op::OpAtomicCompareExchangeWeak) {
    emit_atomic(d, source, source.size() > 3 ? d.slot(source[3]) : 0, 0);
  } else {
    return false;
  }
  return true;
}

}  // namespace coopcheck::driver
