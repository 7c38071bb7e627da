// Variables, access chains, and ordinary loads and stores.
#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/decoder.hpp"

namespace coopcheck::driver {
namespace {

// Adds `literal` and the `indices` to the pointer a. With steps[0] == 0, the first index has a sign and no bound.
void run_chain(Subgroup& s, const Instruction& i) {
  Cell* out = s.at(i.result);
  const Cell* base = s.at(i.a);
  const Cell constant = i.literal;
  s.each([&](uint32_t lane) { out[lane] = base[lane] + constant; });
  Mask undefined = s.undefined[i.a];
  bool is_signed = i.steps[0] == 0;
  for (const Index index : i.indices) {
    const Cell* values = s.at(index.slot);
    undefined |= s.undefined[index.slot];
    if (std::exchange(is_signed, false)) {
      s.each_slowly([&](uint32_t lane) { out[lane] += sign_extended(values[lane], index.bits) * index.stride; });
      continue;
    }
    const Cell bound =
        index.length != 0 ? index.length : (Cell{1} << (region_shift - 1)) / std::max<Cell>(index.stride, 1);
    s.each([&](uint32_t lane) {
      out[lane] = values[lane] < bound ? out[lane] + values[lane] * index.stride : out[lane] | wild_bit;
    });
  }
  s.mark(i.result, undefined);
}

Slot slot_at(Cell pointer) {
  if ((pointer & wild_bit) != 0) violate(rule::out_of_bounds, "an index of its pointer is out of bounds");
  return static_cast<Slot>(pointer);
}

// In these four, a is the pointer, and `result` is the value whichever way it moves.
template <bool Stores>
void run_register_access(Subgroup& s, const Instruction& i) {
  s.require_defined(i.a, "the pointer");
  const auto ends = [&](uint32_t lane) {
    const Slot variable = slot_at(s.at(i.a)[lane]);
    return Stores ? std::pair(variable, i.result) : std::pair(i.result, variable);
  };
  if (s.is_uniform(i.a)) {
    const auto [to, from] = ends(s.first_lane());
    return s.copy(to, from, i.count);
  }
  s.each_slowly([&](uint32_t lane) {
    const auto [to, from] = ends(lane);
    for (uint32_t k = 0; k < i.count; ++k) s.move(to + k, lane, from + k, lane);
  });
}

// `list` holds the offset and the type of each scalar, and `literal` the promised alignment.
Place aligned_place(const Subgroup& s, const Instruction& i, Cell pointer) {
  const Place place = s.machine->place_of(i.storage, pointer);
  if ((pointer & (i.literal - 1)) != 0) {
    complain("VUID-RuntimeSpirv-PhysicalStorageBuffer64-06315", "address {:#x} is no multiple of {}", pointer,
             i.literal);
  }
  return place;
}

Cell stray_value(const Machine& machine, const Instruction& i, uint32_t k) {
  const bool is_one = machine.program.style.stray_vectors_end_in_one && k == 3 && i.type->kind == Kind::vector &&
                      i.count == 4 && machine.bindings.robustness == Robustness::buffer_access;
  if (!is_one) return 0;
  return is_float(i.type->component) ? from_double(i.type->component, 1) : 1;
}

template <bool Shared>
void run_load(Subgroup& s, const Instruction& i) {
  s.expect_address(i.a);
  Machine& machine = *s.machine;
  const Cell* pointers = s.at(i.a);
  const bool once = !Shared && s.is_uniform(i.a);
  for (uint32_t k = 0; k < i.count; ++k) {
    const uint32_t field = i.list[2 * k];
    const auto type = static_cast<Component>(i.list[2 * k + 1]);
    const uint32_t bytes = bytes_of(type);
    Mask undefined = 0;
    const auto load = [&](uint32_t lane) {
      const auto [region, offset] = aligned_place(s, i, pointers[lane]);
      const std::byte* from = machine.reach(*region, offset + field, bytes, true);
      const Agent agent = s.agent(once && s.active_count > 1 ? Agent::several : lane, i.semantics.reach);
      if (from != nullptr && !machine.note_read(*region, from, bytes, agent)) undefined |= lane_bit(lane);
      return from != nullptr ? load_cell(from, bytes) : stray_value(machine, i, k);
    };
    Cell* out = s.at(i.result + k);
    if (once) {
      s.fill(i.result + k, load(s.first_lane()));
    } else {
      s.each_slowly([&](uint32_t lane) { out[lane] = load(lane); });
      s.mark(i.result + k, undefined);
    }
  }
}

template <bool Shared>
void run_store(Subgroup& s, const Instruction& i) {
  s.expect_address(i.a);
  Machine& machine = *s.machine;
  const Cell* pointers = s.at(i.a);
  for (uint32_t k = 0; k < i.count; ++k) {
    if (!Shared) s.expect_defined(i.result + k, "the value stored to a buffer");
    const uint32_t field = i.list[2 * k];
    const auto type = static_cast<Component>(i.list[2 * k + 1]);
    const uint32_t bytes = bytes_of(type);
    const Mask undefined = s.undefined[i.result + k];
    const Cell* values = s.at(i.result + k);
    s.each_slowly([&](uint32_t lane) {
      const auto [region, offset] = aligned_place(s, i, pointers[lane]);
      std::byte* to = machine.reach(*region, offset + field, bytes, true);
      if (to == nullptr) return;
      machine.note_write(*region, to, bytes, s.agent(lane, i.semantics.reach), values[lane],
                         !has_lane(undefined, lane));
      store_cell(to, bytes, values[lane]);
    });
  }
}

// `literal` is the offset of the array, and `count` its stride.
void run_array_length(Subgroup& s, const Instruction& i) {
  s.require_defined(i.a, "the pointer");
  s.each_slowly([&](uint32_t lane) {
    const auto [region, offset] = s.machine->place_of(i.storage, s.at(i.a)[lane]);
    const uint64_t size = region->range.size();
    s.set(i.result, lane, (size - std::min(size, offset + i.literal)) / i.count);
  });
}

void run_pointer_difference(Subgroup& s, const Instruction& i) {
  s.each_slowly([&](uint32_t lane) {
    const auto bytes = static_cast<int64_t>(s.at(i.a)[lane] - s.at(i.b)[lane]);
    s.at(i.result)[lane] = static_cast<Cell>(bytes / i.count) & low_bits(i.type->bits);
  });
  s.mark(i.result, s.undefined[i.a] | s.undefined[i.b]);
}

void list_scalars(const Type& type, uint32_t offset, std::vector<uint32_t>& list) {
  if (type.slots == 0) return;
  if (type.kind == Kind::scalar || type.kind == Kind::pointer) {
    list.insert(list.end(), {offset, static_cast<uint32_t>(type.component)});
  } else if (type.kind == Kind::structure) {
    for (const Member& member : type.members) list_scalars(*member.type, offset + member.offset, list);
  } else if (type.kind == Kind::vector || type.kind == Kind::array) {
    for (uint32_t k = 0; k < type.length; ++k) list_scalars(*type.element, offset + k * type.stride, list);
  } else {
    violate(rule::invalid_module, "matrices and tensor state live only in Function and Private storage");
  }
}

const Value& pointer_value(const Decoder& d, uint32_t id) {
  const Value& pointer = d.value(id);
  if (pointer.type->kind != Kind::pointer || pointer.pointee == nullptr)
    violate(rule::invalid_module, "%{} is no pointer", id);
  return pointer;
}

void require_writable(Storage storage) {
  if (storage == Storage::PushConstant || storage == Storage::Input)
    violate(rule::invalid_module, "it stores to read-only memory");
}

Reach access_reach(const Decoder& d, const Value& pointer, const MemoryOperands& operands) {
  if (d.module.has_vulkan_model) return operands.reach;
  return pointer.is_coherent ? Reach::device : Reach::none;
}

// `accessed` is the type of the value, which an untyped pointer needs.
template <bool Stores>
void emit_access(Decoder& d, uint32_t pointer_id, Slot value, MemoryOperands operands, const Type* accessed = nullptr) {
  const Value& pointer = pointer_value(d, pointer_id);
  if (pointer.type->untyped && accessed == nullptr) violate(rule::not_implemented, "it takes no untyped pointer");
  const Type& type = pointer.type->untyped ? *accessed : *pointer.pointee;
  const Storage storage = pointer.type->storage;
  if (pointer.type->untyped && storage == Storage::Workgroup) d.program.shared_grain = 1;
  if constexpr (Stores) require_writable(storage);
  if (Stores && pointer.is_relaxed && d.tracks_bounds() && type.kind != Kind::structure) {
    const Slot precise = std::exchange(value, d.allocate(type.slots));
    d.emit(
        {.run = run_copy, .result = value, .a = precise, .count = type.slots, .type = &type, .bound = bound_relaxed});
  }
  if (in_registers(storage) && pointer.fixed && (*pointer.fixed & wild_bit) == 0) {
    d.require_whole_scope(type);
    const auto variable = static_cast<Slot>(*pointer.fixed);
    return d.emit_copy(Stores ? variable : value, Stores ? value : variable, type.slots);
  }
  Instruction access{.result = value, .a = d.slot(pointer_id), .count = type.slots, .storage = storage, .type = &type};
  if (in_registers(storage)) {
    d.require_whole_scope(type, access.a);
    access.run = run_register_access<Stores>;
    access.bound = Stores ? bound_register_store : bound_register_load;
  } else {
    constexpr std::array<Handler, 2> handlers{Stores ? run_store<false> : run_load<false>,
                                              Stores ? run_store<true> : run_load<true>};
    access.run = handlers[static_cast<size_t>(storage == Storage::Workgroup)];
    access.literal = storage == Storage::PhysicalStorageBuffer ? std::max(operands.alignment, type.alignment) : 1;
    access.bound = Stores ? bound_store : bound_load;
    access.semantics.reach = access_reach(d, pointer, operands);
    d.require_slots(value, type.slots);
    list_scalars(type, 0, access.list);
    const bool writes_buffer = Stores && storage != Storage::Workgroup;
    for (size_t k = 1; writes_buffer && k < access.list.size(); k += 2)
      d.program.buffer_grain = std::min(d.program.buffer_grain, bytes_of(static_cast<Component>(access.list[k])));
  }
  d.emit(std::move(access));
}

// The bytes between the objects that a pointer can step over.
uint32_t stride_of(const Value& pointer) {
  return pointer.type->stride != 0 ? pointer.type->stride : pointer.pointee->bytes;
}

Cell element_stride(const Type& sequence, bool registers) {
  if (registers) return sequence.element->slots;
  const bool of_descriptors = sequence.storage == Storage::StorageBuffer || sequence.storage == Storage::Uniform;
  return of_descriptors ? Cell{1} << region_shift : sequence.stride;
}

// An untyped chain names the type of its base first.
void decode_chain(Decoder& d, Source source, bool has_element) {
  const bool untyped = d.result_type().untyped;
  Value base = pointer_value(d, source[untyped ? 1 : 0]);
  if (untyped) {
    // An array of descriptors keeps its mark.
    if (base.pointee->storage == Storage{}) base.pointee = &d.type_of(source[0]);
    source.operands = source.from(1);
  }
  const bool registers = in_registers(base.type->storage);
  Instruction chain{.run = run_chain, .bound = bound_chain};
  if (has_element) {
    chain.steps[0] = 0;
    chain.indices.push_back({d.slot(source[1]), d.type_of(source[1]).bits, 0, stride_of(base)});
  }
  Value result{.type = &d.result_type(),
               .pointee = base.pointee,
               .is_coherent = base.is_coherent,
               .is_relaxed = base.is_relaxed};
  for (const uint32_t id : source.from(has_element ? 2 : 1)) {
    const Type& type = *result.pointee;
    result.last_index = {};
    if (type.kind == Kind::structure && d.constant(id) < type.members.size()) {
      const Member& member = type.members[d.constant(id)];
      chain.literal += registers ? member.slot : member.offset;
      result.pointee = member.type;
      result.is_coherent |= member.is_coherent;
      result.is_relaxed |= member.is_relaxed;
      continue;
    }
    if (type.element == nullptr) violate(rule::invalid_module, "index %{} leads nowhere", id);
    const Index index{d.slot(id), d.type_of(id).bits, type.length, element_stride(type, registers)};
    if (type.length != 0 && !untyped) result.last_index = index;
    if (d.value(id).constant && d.program.undefined_constants.at(index.slot) == 0 &&
        d.constant(id) < (type.length != 0 ? type.length : INT32_MAX)) {
      chain.literal += d.constant(id) * index.stride;
    } else {
      chain.indices.push_back(index);
    }
    result.pointee = type.element;
  }
  if (base.fixed) {
    chain.literal += *base.fixed;
  } else {
    chain.a = base.slot;
  }
  if (base.fixed && chain.indices.empty()) {
    result.fixed = chain.literal;
  } else {
    result.slot = chain.result = d.allocate(1);
    d.emit(std::move(chain));
  }
  d.values[source.id] = result;
}

void decode_copy_memory(Decoder& d, const Source& source) {
  size_t at = 2;
  const MemoryOperands to = read_memory_operands(d, source, at);
  const MemoryOperands from = at < source.size() ? read_memory_operands(d, source, at) : to;
  const Slot value = d.allocate(pointer_value(d, source[1]).pointee->slots);
  emit_access<false>(d, source[1], value, from);
  emit_access<true>(d, source[0], value, to);
}

}  // namespace

MemoryOperands read_memory_operands(const Decoder& decoder, const Source& source, size_t& at) {
  if (at >= source.size()) return {};
  using enum spv::MemoryAccessMask;
  const uint32_t mask = source[at++];
  const auto has = [&](spv::MemoryAccessMask bit) { return (mask & static_cast<uint32_t>(bit)) != 0; };
  MemoryOperands operands{has(Aligned) ? std::max(1U, source[at++]) : 1,
                          has(NonPrivatePointer) ? Reach::non_private : Reach::none};
  for (const auto bit : {MakePointerAvailable, MakePointerVisible}) {
    if (has(bit)) operands.reach = reach_of(decoder, source[at++]);
  }
  return operands;
}

void declare_register_variable(Decoder& decoder, const Source& source) {
  const Type& pointer = decoder.result_type();
  if (pointer.kind != Kind::pointer) violate(rule::invalid_module, "its type is no pointer");
  decoder.values[source.id] = {
      .type = &pointer,
      .fixed = decoder.allocate(pointer.element->slots),
      .pointee = pointer.element,
      .is_relaxed = decoder.module.decoration(source.id, spv::Decoration::RelaxedPrecision).has_value()};
}

void initialize_register_variable(Decoder& decoder, const Source& source) {
  const Value& variable = decoder.value(source.id);
  const auto first = static_cast<Slot>(variable.fixed.value_or(0));
  if (source.size() > 1) {
    decoder.emit_copy(first, decoder.slot(source[1]), variable.pointee->slots);
  } else {
    decoder.emit_undefine(first, variable.pointee->slots);
  }
}

void emit_store(Decoder& decoder, uint32_t pointer, Slot from) { emit_access<true>(decoder, pointer, from, {}); }

bool decode_memory(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  size_t at = source.op == Op::OpLoad ? 1 : 2;
  switch (source.op) {
    case Op::OpVariable:
      declare_register_variable(d, source);
      initialize_register_variable(d, source);
      break;
    case Op::OpLoad:
      emit_access<false>(d, source[0], d.define(), read_memory_operands(d, source, at), &d.result_type());
      break;
    case Op::OpStore:
      emit_access<true>(d, source[0], d.slot(source[1]), read_memory_operands(d, source, at), &d.type_of(source[1]));
      break;
    case Op::OpCopyMemory: decode_copy_memory(d, source); break;
    case Op::OpUntypedAccessChainKHR:
    case Op::OpUntypedInBoundsAccessChainKHR:
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain: decode_chain(d, source, false); break;
    case Op::OpUntypedPtrAccessChainKHR:
    case Op::OpUntypedInBoundsPtrAccessChainKHR:
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain: decode_chain(d, source, true); break;
    case Op::OpArrayLength: {
      const Value& block = pointer_value(d, source[0]);
      const Member& array = block.pointee->members.at(source[1]);
      d.emit({.run = run_array_length,
              .result = d.define(),
              .a = d.slot(source[0]),
              .count = array.type->stride,
              .literal = array.offset,
              .storage = block.type->storage});
      break;
    }
    case Op::OpPtrDiff:
      d.emit({.run = run_pointer_difference,
              .result = d.define(),
              .a = d.slot(source[0]),
              .b = d.slot(source[1]),
              .count = stride_of(pointer_value(d, source[0])),
              .type = &d.result_type(),
              .bound = [](Subgroup& s, const Instruction& i) { s.require_exact(i.a), s.require_exact(i.b); }});
      break;
    default: return false;
  }
  return true;
}

}  // namespace coopcheck::driver
