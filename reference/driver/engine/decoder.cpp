#include "reference/driver/engine/decoder.hpp"

#include <algorithm>
#include "reference/driver/engine/bounds/bounds.hpp"

namespace coopcheck::driver {
namespace {

constexpr uint32_t most_slots = 1U << 22U;
constexpr size_t most_instructions = size_t{1} << 20U;

void run_broadcast(Subgroup& s, const Instruction& i) {
  for (uint32_t k = 0; k < i.count; ++k) s.copy(i.result + k, i.a, 1);
}

void run_fill(Subgroup& s, const Instruction& i) {
  for (uint32_t k = 0; k < i.count; ++k) s.fill(i.result + k, i.literal);
}

void run_undefine(Subgroup& s, const Instruction& i) {
  for (uint32_t k = 0; k < i.count; ++k) s.undefined[i.result + k] |= s.active;
}

void check_uniform(Team team, const Instruction& i) {
  // An undefined scalar makes an undefined matrix, which is diagnosed only where it matters.
  if (team[0].undefined[i.a] == 0) uniform(team, i.a, "the operand that is no matrix", true);
}

// The execution modes concern only IEEE's formats.
bool is_under(const Module& module, FloatControl control, const Type& type) {
  const bool is_ieee = is_float(type.component) && type.component != Component::bf16 && type.bits > 8;
  return is_ieee && module.declares(control, type.bits);
}

}  // namespace

void run_copy(Subgroup& s, const Instruction& i) { s.copy(i.result, i.a, i.count); }

const Value& Decoder::value(uint32_t id) const {
  if (id >= values.size() || values[id].type == nullptr) {
    violate(rule::invalid_module, "%{} is used before its definition", id);
  }
  return values[id];
}

Cell Decoder::constant(uint32_t id) const {
  if (!value(id).constant) violate(rule::invalid_module, "%{} is no constant", id);
  return program.constants.at(value(id).slot);
}

Slot Decoder::slot(uint32_t id) {
  const Value& known = value(id);
  if (!known.fixed) require_slots(known.slot, known.type->slots);
  return known.fixed ? literal(*known.fixed) : known.slot;
}

Slot Decoder::define() {
  define_as(allocate(result_type().slots));
  return values[current->id].slot;
}

void Decoder::define_as(Slot slot) {
  const Type& type = result_type();
  require_slots(slot, type.slots);
  values[current->id] = {.type = &type, .slot = slot, .constant = folding, .pointee = type.element};
}

void Decoder::require_slots(Slot first, uint32_t count) const {
  if (uint64_t{first} + count > program.slots)
    violate(rule::invalid_module, "an operand or the result has a wrong type");
}

Slot Decoder::allocate(uint32_t count) {
  const Slot first = program.slots;
  if (count > most_slots - first) violate(rule::not_implemented, "an invocation has over {} scalars", most_slots);
  program.slots += count;
  if (folding) {
    program.constants.resize(program.slots);
    program.undefined_constants.resize(program.slots);
  }
  return first;
}

uint32_t Decoder::function(uint32_t id) {
  const auto known = std::ranges::find(callees, id, &Callee::id);
  if (known != callees.end()) return static_cast<uint32_t>(known - callees.begin());
  const Source* source = &module.definition(id);
  if (source->op != Op::OpFunction) violate(rule::invalid_module, "%{} is no function", id);
  Function& declared = program.functions.emplace_back();
  declared.result = {&type_of(source->type_id), allocate(type_of(source->type_id).slots)};
  for (; source != &module.sources.back() && source[1].op == Op::OpFunctionParameter; ++source) {
    const Source& parameter = source[1];
    const Type& type = type_of(parameter.type_id);
    declared.parameters.push_back({&type, allocate(type.slots)});
    values[parameter.id] = {.type = &type, .slot = declared.parameters.back().slot, .pointee = type.element};
  }
  callees.push_back({id});
  return static_cast<uint32_t>(callees.size() - 1);
}

uint32_t Decoder::callback(uint32_t id) {
  const uint32_t number = function(id);
  callees[number].is_callback = true;
  return number;
}

Instruction& Decoder::emit(Instruction instruction) {
  if (program.code.size() == most_instructions) violate(rule::not_implemented, "over {} steps", most_instructions);
  instruction.op = current->op;
  instruction.id = current->id;
  instruction.word = current->word;
  if (!tracks_bounds()) instruction.bound = nullptr;
  if (instruction.bound != nullptr && current->op == Op::OpExtInst) instruction.function = (*current)[1];
  if (instruction.bound != nullptr && current->type_id != 0) {
    const Arithmetic& how = instruction.arithmetic;
    // In a conversion, the narrower type has the subnormals that matter.
    const bool widens = is_float(how.from) && (!is_float(how.to) || how.from_bits < how.to_bits);
    instruction.latitude =
        latitude({.component = widens ? how.from : how.to, .bits = widens ? how.from_bits : how.to_bits});
  }
  return program.code.emplace_back(std::move(instruction));
}

void Decoder::emit_copy(Slot to, Slot from, uint32_t count) {
  if (count != 0) emit({.run = run_copy, .result = to, .a = from, .count = count});
}

void Decoder::emit_broadcast(Slot to, Slot from, uint32_t count) {
  emit({.run = run_broadcast, .result = to, .a = from, .count = count});
}

void Decoder::emit_fill(Slot to, Cell cell, uint32_t count) {
  emit({.run = run_fill, .result = to, .count = count, .literal = cell});
}

void Decoder::emit_undefine(Slot to, uint32_t count) { emit({.run = run_undefine, .result = to, .count = count}); }

Slot Decoder::literal(Cell cell) {
  const Slot place = allocate(1);
  emit_fill(place, cell, 1);
  return place;
}

void Decoder::emit_together(const Type& matrix, Instruction instruction) {
  if (matrix.kind != Kind::matrix || folding) violate(rule::invalid_module, "it needs a matrix, within a function");
  instruction.run = matrix.matrix.scope == Scope::workgroup ? meet_in_workgroup : meet_in_subgroup;
  emit(std::move(instruction));
  note_tangled();
}

void Decoder::require_whole_scope(const Type& type, std::optional<Slot> uniform_slot) {
  if (type.kind != Kind::matrix || folding) return;
  emit_together(type, {.a = uniform_slot.value_or(0), .together = uniform_slot ? check_uniform : nullptr});
}

void Decoder::note_tangled() { callees.at(current_function).tangled = current; }

void Decoder::require_feature(Feature feature, std::string_view rule, std::string_view purpose) const {
  if (!request.enabled.has(feature)) complain(rule, "{} needs {}, which is not enabled", purpose, describe(feature));
}

Arithmetic Decoder::arithmetic(const Type& from, const Type& to) const {
  FloatMode mode = program.style.floats;
  if (is_under(module, FloatControl::round_to_even, to)) mode.rounding = Rounding::nearest_even;
  if (is_under(module, FloatControl::round_to_zero, to)) mode.rounding = Rounding::toward_zero;
  mode.stays_finite = is_under(module, FloatControl::round_to_zero, to);
  // In a conversion, only the narrower type can have a subnormal that matters.
  const Type& narrow = is_float(from.component) && (!is_float(to.component) || from.bits < to.bits) ? from : to;
  if (is_under(module, FloatControl::denorm_flush, narrow)) mode.flush = true;
  if (is_under(module, FloatControl::denorm_preserve, narrow) || is_float8(from.component)) mode.flush = false;
  if (const auto asked = module.decoration(current->id, spv::Decoration::FPRoundingMode)) {
    const bool truncates = static_cast<spv::FPRoundingMode>(*asked) == spv::FPRoundingMode::RTZ;
    mode.rounding = truncates ? Rounding::toward_zero : Rounding::nearest_even;
  }
  mode.saturate =
      module.decoration(current->id, spv::Decoration::SaturatedToLargestFloat8NormalConversionEXT).has_value();
  return {from.component, to.component, static_cast<uint8_t>(from.bits), static_cast<uint8_t>(to.bits), mode};
}

Latitude Decoder::latitude(const Type& type) const {
  const auto has = [&](spv::Decoration name) { return module.decoration(current->id, name).has_value(); };
  constexpr auto rearranging = spv::FPFastMathModeMask::AllowContract | spv::FPFastMathModeMask::AllowReassoc |
                               spv::FPFastMathModeMask::AllowRecip | spv::FPFastMathModeMask::Fast;
  const uint32_t fast_math = module.decoration(current->id, spv::Decoration::FPFastMathMode).value_or(UINT32_MAX);
  const bool keeps_subnormals = is_under(module, FloatControl::denorm_preserve, type) ||
                                (program.style.bounds_keep_halves && type.component == Component::f16 &&
                                 !is_under(module, FloatControl::denorm_flush, type));
  return {.is_relaxed = has(spv::Decoration::RelaxedPrecision),
          .rearranges = !has(spv::Decoration::NoContraction) && (fast_math & static_cast<uint32_t>(rearranging)) != 0,
          .flushes = !keeps_subnormals,
          .has_fixed_rounding = is_under(module, FloatControl::round_to_even, type) ||
                                is_under(module, FloatControl::round_to_zero, type) ||
                                has(spv::Decoration::FPRoundingMode)};
}

void Decoder::decode(const Source& source) {
  constexpr std::array families{decode_memory,          decode_composite,    decode_arithmetic,
                                decode_matrix_transfer, decode_multiply,     decode_matrix,
                                decode_extended,        decode_subgroup,     decode_linear_algebra,
                                decode_synchronization, decode_tensor_state, decode_tensor_transfer,
                                decode_array_conversion};
  if (std::ranges::none_of(families, [&](const auto family) { return family(*this, source); }))
    violate(rule::not_implemented, "the reference driver lacks this instruction");
  if (!tracks_bounds() || source.type_id == 0 || !module.decoration(source.id, spv::Decoration::RelaxedPrecision))
    return;
  const Type& type = result_type();
  if (type.kind == Kind::pointer) {
    values[source.id].is_relaxed = true;
  } else if (type.kind != Kind::structure && type.slots != 0) {
    // In slots of its own, since it may share those of its operand.
    const Slot precise = slot(source.id);
    emit({.run = run_copy,
          .result = define(),
          .a = precise,
          .count = type.slots,
          .type = &type,
          .bound = bound_relaxed});
  }
}

}  // namespace coopcheck::driver
