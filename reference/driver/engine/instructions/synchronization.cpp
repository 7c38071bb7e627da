// Barriers and atomics.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/decoder.hpp"

namespace coopcheck::driver {
namespace {

Semantics read_semantics(Decoder& d, uint32_t scope_id, uint32_t semantics_id) {
  using enum spv::MemorySemanticsMask;
  const auto has_any = [&](spv::MemorySemanticsMask bits) {
    return (d.constant(semantics_id) & static_cast<Cell>(bits)) != 0;
  };
  const Semantics semantics{reach_of(d, scope_id),
                            has_any(Acquire | AcquireRelease | SequentiallyConsistent),
                            has_any(Release | AcquireRelease | SequentiallyConsistent),
                            {has_any(WorkgroupMemory), has_any(UniformMemory)}};
  Program& program = d.program;
  if (has_any(UniformMemory) && has_any(MakeAvailable))
    program.makes_available = std::max(program.makes_available, semantics.reach);
  if (has_any(UniformMemory) && has_any(MakeVisible))
    program.makes_visible = std::max(program.makes_visible, semantics.reach);
  return semantics;
}

void run_fence(Subgroup& s, const Instruction& i) { s.machine->watch.order.fence(s.index, i.semantics); }

void run_subgroup_barrier(Subgroup& s, const Instruction& /*unused*/) {
  s.machine->watch.order.subgroup_barrier(s.index);
}

void workgroup_barrier(Team team, const Instruction& /*unused*/) { team[0].machine->watch.order.workgroup_barrier(); }

// The first half of a split barrier only releases. So the second orders nothing that happens between the two.
void decode_control_barrier(Decoder& d, const Source& source) {
  d.note_tangled();
  d.emit({.run = run_fence, .semantics = read_semantics(d, source[1], source[2])});
  if (source.op == Op::OpControlBarrierArriveEXT) return;
  if (static_cast<spv::Scope>(d.constant32(source[0])) == spv::Scope::Workgroup) {
    d.emit({.run = meet_in_workgroup, .together = workgroup_barrier});
  } else {
    d.emit({.run = run_subgroup_barrier});
  }
}

Cell updated(const Instruction& i, Cell old, Cell value, Cell comparator) {
  const bool is_less = sign_extended(value, i.type->bits) < sign_extended(old, i.type->bits);
  const auto real = [&](Cell cell) { return to_double(i.type->component, cell); };
  switch (i.op) {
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
    case Op::OpAtomicFAddEXT: return from_double(i.type->component, real(old) + real(value), i.arithmetic.mode);
    case Op::OpAtomicFMinEXT: return from_double(i.type->component, std::fmin(real(old), real(value)));
    case Op::OpAtomicFMaxEXT: return from_double(i.type->component, std::fmax(real(old), real(value)));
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
  const bool replaces = i.op == Op::OpAtomicStore || i.op == Op::OpAtomicExchange;
  machine.observed.has_atomics = s.yields = true;
  s.each_slowly([&](uint32_t lane) {
    const Place place = machine.place_of(i.storage, s.at(i.a)[lane]);
    std::byte* at = machine.reach(*place.region, place.offset, bytes, true);
    if (at == nullptr) return s.set(i.result, lane, 0);
    const Agent agent = s.agent(lane, i.semantics.reach, true);
    if (i.op != Op::OpAtomicStore) machine.watch.order.atomic_read(at, s.index, i.semantics);
    const bool defined = i.op == Op::OpAtomicStore || machine.note_read(*place.region, at, bytes, agent);
    const Cell old = load_cell(at, bytes);
    s.set(i.result, lane, old, !defined);
    if (i.op != Op::OpAtomicLoad) {
      const Cell value = updated(i, old, s.at(i.b)[lane], s.at(i.c)[lane]);
      machine.note_write(*place.region, at, bytes, agent, value, defined || replaces);
      store_cell(at, bytes, value);
      machine.watch.order.atomic_write(at, s.index, i.semantics, i.op != Op::OpAtomicStore);
    }
    if (machine.tracker != nullptr) bound_atomic(s, i, lane, place, at);
  });
}

// Each width and kind of memory has features of its own.
void require_atomic_feature(const Decoder& d, const Instruction& i) {
  const bool is_shared = i.storage == Storage::Workgroup;
  std::string name = fmt::format("shader{}", is_shared ? "Shared" : "Buffer");
  if (is_float(i.type->component)) {
    const bool compares = i.op == Op::OpAtomicFMinEXT || i.op == Op::OpAtomicFMaxEXT;
    name +=
        fmt::format("Float{}Atomic{}", i.type->bits, i.op == Op::OpAtomicFAddEXT ? "Add" : (compares ? "MinMax" : "s"));
  } else if (i.type->bits == 64) {
    name += "Int64Atomics";
  } else {
    return;
  }
  const auto row = std::ranges::find(all_features(), name, &FeatureInfo::member);
  if (row == all_features().end()) violate(rule::not_implemented, "atomics of this type");
  d.require_feature(row->feature, "coopcheck-unsupported-feature", "this atomic");
}

void emit_atomic(Decoder& d, const Source& source, Slot value, Slot comparator) {
  const Type* type = source.type_id != 0 ? &d.result_type() : &d.type_of(source[3]);
  if (type->kind != Kind::scalar) violate(rule::not_implemented, "atomics of vectors");
  const Storage storage = d.type_of(source[0]).storage;
  uint32_t& grain = storage == Storage::Workgroup ? d.program.shared_grain : d.program.buffer_grain;
  grain = std::min(grain, type->bytes);
  d.program.has_buffer_atomics |= storage != Storage::Workgroup;
  require_atomic_feature(d, d.emit({.run = run_atomic,
                                    .result = source.id != 0 ? d.define() : d.allocate(1),
                                    .a = d.slot(source[0]),
                                    .b = value,
                                    .c = comparator,
                                    .arithmetic = d.arithmetic(*type, *type),
                                    .storage = storage,
                                    .type = type,
                                    .semantics = read_semantics(d, source[1], source[2])}));
}

bool is_atomic(Op op) {
  return (op >= Op::OpAtomicLoad && op <= Op::OpAtomicXor && op != Op::OpAtomicCompareExchangeWeak) ||
         op == Op::OpAtomicFAddEXT || op == Op::OpAtomicFMinEXT || op == Op::OpAtomicFMaxEXT;
}

}  // namespace

Reach reach_of(const Decoder& decoder, uint32_t scope_id) {
  switch (static_cast<spv::Scope>(decoder.constant32(scope_id))) {
    case spv::Scope::Invocation: return Reach::non_private;
    case spv::Scope::Subgroup: return Reach::subgroup;
    case spv::Scope::Workgroup: return Reach::workgroup;
    default: return Reach::device;
  }
}

bool decode_synchronization(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  if (source.op == Op::OpControlBarrier || source.op == Op::OpControlBarrierArriveEXT ||
      source.op == Op::OpControlBarrierWaitEXT) {
    decode_control_barrier(d, source);
  } else if (source.op == Op::OpMemoryBarrier) {
    d.emit({.run = run_fence, .semantics = read_semantics(d, source[0], source[1])});
  } else if (source.op == Op::OpAtomicCompareExchange) {
    emit_atomic(d, source, d.slot(source[4]), d.slot(source[5]));
  } else if (is_atomic(source.op)) {
    emit_atomic(d, source, source.size() > 3 ? d.slot(source[3]) : 0, 0);
  } else {
    return false;
  }
  return true;
}

}  // namespace coopcheck::driver
