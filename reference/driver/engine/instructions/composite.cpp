// Instructions that only move values about.
#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/decoder.hpp"

namespace coopcheck::driver {
namespace {

// a chooses between b and c.
void run_select(Subgroup& s, const Instruction& i) {
  for (uint32_t k = 0; k < i.count; ++k) {
    const Slot chooser = i.a + k * i.steps[0];
    const Cell* condition = s.at(chooser);
    const Cell* yes = s.at(i.b + k);
    const Cell* no = s.at(i.c + k);
    Cell* out = s.at(i.result + k);
    s.each([&](uint32_t lane) { out[lane] = condition[lane] != 0 ? yes[lane] : no[lane]; });
    Mask undefined = s.undefined[chooser];
    if ((s.undefined[i.b + k] | s.undefined[i.c + k]) != 0) {
      s.each_slowly(
          [&](uint32_t lane) { undefined |= s.undefined[(condition[lane] != 0 ? i.b : i.c) + k] & lane_bit(lane); });
    }
    s.mark(i.result + k, undefined);
  }
}

uint32_t checked_index(const Subgroup& s, const Instruction& i, uint32_t lane) {
  const Cell index = s.at(i.b)[lane];
  if (index >= i.count) violate(rule::out_of_bounds, "component {} of a vector of {}", index, i.count);
  return static_cast<uint32_t>(index);
}

void run_extract_dynamic(Subgroup& s, const Instruction& i) {
  s.require_defined(i.b, "the index");
  s.require_exact(i.b);
  s.each_slowly([&](uint32_t lane) { s.move(i.result, lane, i.a + checked_index(s, i, lane), lane); });
}

void run_insert_dynamic(Subgroup& s, const Instruction& i) {
  s.require_defined(i.b, "the index");
  s.require_exact(i.b);
  s.each_slowly([&](uint32_t lane) { s.move(i.result + checked_index(s, i, lane), lane, i.a, lane); });
}

void run_repack(Subgroup& s, const Instruction& i) {
  const uint32_t from_bits = i.arithmetic.from_bits;
  const uint32_t to_bits = i.arithmetic.to_bits;
  const uint32_t parts = std::max(1U, to_bits / from_bits);
  const Cell kept = low_bits(to_bits);
  for (uint32_t k = 0; k < i.count; ++k) {
    const Slot first = i.a + k * to_bits / from_bits;
    const uint32_t shift = k * to_bits % from_bits;
    Cell* out = s.at(i.result + k);
    const Cell* in = s.at(first);
    s.each([&](uint32_t lane) { out[lane] = in[lane] >> shift & kept; });
    for (uint32_t part = 1; part < parts; ++part) {
      in = s.at(first + part);
      s.each([&](uint32_t lane) { out[lane] |= in[lane] << (part * from_bits); });
    }
    s.mark(i.result + k, s.undefined_in(first, parts));
  }
}

// The first slot of the part that literal indices lead to.
Slot slot_of_part(Decoder& d, const Type* type, std::span<const uint32_t> indices) {
  Slot slot = 0;
  for (const uint32_t index : indices) {
    d.require_whole_scope(*type);
    if (type->kind == Kind::structure && index < type->members.size()) {
      slot += type->members[index].slot;
      type = type->members[index].type;
    } else if (index < type->length && type->element != nullptr) {
      slot += index * type->element->slots;
      type = type->element;
    } else if (type->kind == Kind::matrix) {
      violate(rule::out_of_bounds, "component {} of a matrix whose length is {}", index, type->length);
    } else {
      violate(rule::invalid_module, "index {} is out of bounds", index);
    }
  }
  d.require_whole_scope(*type);
  return slot;
}

void decode_construct(Decoder& d, const Source& source) {
  const Type& type = d.result_type();
  const Slot result = d.define();
  if (type.kind == Kind::matrix) {
    d.require_whole_scope(type, d.slot(source[0]));
    return d.emit_broadcast(result, d.slot(source[0]), type.slots);
  }
  const bool replicates = source.op == Op::OpCompositeConstructReplicateEXT;
  for (uint32_t k = 0, filled = 0; filled < type.slots; ++k) {
    const uint32_t part = source[replicates ? 0 : k];
    const uint32_t count = std::min(d.type_of(part).slots, type.slots - filled);
    if (count == 0 && replicates) violate(rule::invalid_module, "it repeats an empty value");
    d.require_whole_scope(d.type_of(part));
    d.emit_copy(result + filled, d.slot(part), count);
    filled += count;
  }
}

void decode_shuffle(Decoder& d, const Source& source) {
  const Slot result = d.define();
  const uint32_t first_length = d.type_of(source[0]).length;
  for (uint32_t k = 0; k < d.result_type().length; ++k) {
    const uint32_t index = source[k + 2];
    if (index >= first_length + d.type_of(source[1]).length) {
      d.emit_undefine(result + k, 1);
    } else {
      d.emit_copy(result + k,
                  index < first_length ? d.slot(source[0]) + index : d.slot(source[1]) + index - first_length, 1);
    }
  }
}

void decode_select(Decoder& d, const Source& source) {
  const Type& type = d.result_type();
  d.require_whole_scope(type, d.slot(source[0]));
  const auto step = static_cast<uint8_t>(d.type_of(source[0]).kind == Kind::vector);
  d.emit({.run = run_select,
          .result = d.define(),
          .a = d.slot(source[0]),
          .b = d.slot(source[1]),
          .c = d.slot(source[2]),
          .count = type.slots,
          .steps = {step, 1, 1},
          .type = &type,
          .bound = bound_select});
}

void decode_transpose(Decoder& d, const Source& source) {
  if (d.result_type().kind != Kind::array) violate(rule::invalid_module, "its result is no matrix");
  const uint32_t columns = d.result_type().length;
  const uint32_t rows = d.result_type().element->length;
  const Slot result = d.define();
  for (uint32_t k = 0; k < columns * rows; ++k)
    d.emit_copy(result + k, d.slot(source[0]) + k % rows * columns + k / rows, 1);
}

}  // namespace

void emit_repack(Decoder& decoder, Slot to, const Type& to_type, Slot from, const Type& from_type) {
  if (to_type.slots * to_type.bits != from_type.slots * from_type.bits) {
    violate(rule::invalid_module, "the operand and the result differ in size");
  }
  decoder.emit({.run = run_repack,
                .result = to,
                .a = from,
                .count = to_type.slots,
                .arithmetic = decoder.arithmetic(from_type, to_type),
                .bound = bound_repack});
}

bool decode_composite(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  switch (source.op) {
    case Op::OpUndef: d.emit_undefine(d.define(), d.result_type().slots); break;
    case Op::OpCompositeConstruct:
    case Op::OpCompositeConstructReplicateEXT: decode_construct(d, source); break;
    // A result may share its operand's slots: the operand cannot change while the result is still in use.
    case Op::OpCompositeExtract:
      d.define_as(d.slot(source[0]) + slot_of_part(d, &d.type_of(source[0]), source.from(1)));
      break;
    case Op::OpAssumeTrueKHR: break;
    case Op::OpExpectKHR:
    case Op::OpCopyObject:
      d.require_whole_scope(d.result_type());
      d.values[source.id] = d.value(source[0]);
      break;
    case Op::OpCopyLogical: d.define_as(d.slot(source[0])); break;
    case Op::OpCompositeInsert: {
      const Slot part = slot_of_part(d, &d.result_type(), source.from(2));
      const Slot result = d.define();
      d.emit_copy(result, d.slot(source[1]), d.result_type().slots);
      d.emit_copy(result + part, d.slot(source[0]), d.type_of(source[0]).slots);
      break;
    }
    case Op::OpVectorShuffle: decode_shuffle(d, source); break;
    case Op::OpVectorExtractDynamic:
      d.emit({run_extract_dynamic, d.define(), d.slot(source[0]), d.slot(source[1]), 0, d.type_of(source[0]).length});
      break;
    case Op::OpVectorInsertDynamic: {
      const Slot result = d.define();
      d.emit_copy(result, d.slot(source[0]), d.result_type().length);
      d.emit({run_insert_dynamic, result, d.slot(source[1]), d.slot(source[2]), 0, d.result_type().length});
      break;
    }
    case Op::OpSelect: decode_select(d, source); break;
    case Op::OpTranspose: decode_transpose(d, source); break;
    case Op::OpBitcast:
      if (d.result_type().kind == Kind::matrix) return false;
      emit_repack(d, d.define(), d.result_type(), d.slot(source[0]), d.type_of(source[0]));
      break;
    default: return false;
  }
  return true;
}

}  // namespace coopcheck::driver
