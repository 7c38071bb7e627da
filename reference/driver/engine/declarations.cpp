// Types, constants and global variables.
#include <algorithm>
#include <cstring>

#include "reference/driver/engine/decoder.hpp"
#include "reference/driver/engine/instructions/matrix.hpp"
#include "reference/driver/engine/instructions/tensor.hpp"

namespace coopcheck::driver {
namespace {

using spv::Decoration;

uint32_t round_up(uint32_t value, uint32_t multiple) { return (value + multiple - 1) / multiple * multiple; }

uint32_t checked_product(uint32_t a, uint32_t b) {
  if (uint64_t{a} * b > UINT32_MAX) violate(rule::not_implemented, "the type is too large");
  return a * b;
}

Type scalar_type(Component component, Kind kind = Kind::scalar) {
  const uint32_t bytes = bytes_of(component);
  return {.kind = kind, .component = component, .bits = 8 * bytes, .slots = 1, .bytes = bytes, .alignment = bytes};
}

Component number_component(const Source& source) {
  const uint32_t bits = source[0];
  if (bits < 8 || bits > 64 || !std::has_single_bit(bits)) violate(rule::not_implemented, "numbers of {} bits", bits);
  if (source.op == Op::OpTypeInt) return integer_component(bits / 8, source[1] != 0);
  if (source.size() == 1) return bits == 16 ? Component::f16 : bits == 32 ? Component::f32 : Component::f64;
  switch (static_cast<spv::FPEncoding>(source[1])) {
    case spv::FPEncoding::BFloat16KHR: return Component::bf16;
    case spv::FPEncoding::Float8E4M3EXT: return Component::e4m3;
    case spv::FPEncoding::Float8E5M2EXT: return Component::e5m2;
    default: violate(rule::not_implemented, "floating-point encoding {}", source[1]);
  }
}

Type sequence_type(Kind kind, const Type& element, uint32_t length, std::optional<uint32_t> stride = {}) {
  if (kind != Kind::array && (element.kind != Kind::scalar || length == 0)) {
    violate(rule::invalid_module, "its components must be scalars");
  }
  Type type{kind, element.component, element.bits, &element, length};
  type.slots = checked_product(length, element.slots);
  type.stride = stride.value_or(round_up(element.bytes, element.alignment));
  type.bytes = checked_product(length, type.stride);
  type.alignment = element.alignment;
  return type;
}

// The strides of GLSL's own matrices are decorations of the structure member that holds them.
const Type& with_matrix_stride(Program& program, const Type& type, uint32_t stride, bool row_major) {
  if (type.kind != Kind::vector && type.kind != Kind::array) violate(rule::invalid_module, "a stride of no matrix");
  Type& copy = program.types.emplace_back(type);
  if (type.kind == Kind::vector) {
    if (row_major) copy.stride = stride;
    return copy;
  }
  if (type.element->kind == Kind::vector) {
    copy.stride = row_major ? type.bits / 8 : stride;
    copy.bytes = stride * (row_major ? type.element->length : type.length);
  }
  copy.element = &with_matrix_stride(program, *type.element, stride, row_major);
  return copy;
}

Type structure_type(Decoder& d, const Source& source) {
  Type type{Kind::structure};
  for (uint32_t k = 0; k < source.size(); ++k) {
    const Type* member = &d.type_of(source[k]);
    if (const auto stride = d.module.decoration(source.id, Decoration::MatrixStride, k)) {
      const bool row_major = d.module.decoration(source.id, Decoration::RowMajor, k).has_value();
      member = &with_matrix_stride(d.program, *member, *stride, row_major);
    }
    const uint32_t offset =
        d.module.decoration(source.id, Decoration::Offset, k).value_or(round_up(type.bytes, member->alignment));
    const auto has = [&](Decoration name) { return d.module.decoration(source.id, name, k).has_value(); };
    type.members.push_back({member, type.slots, offset, has(Decoration::Coherent) || has(Decoration::Volatile),
                            has(Decoration::RelaxedPrecision)});
    if (member->slots > UINT32_MAX - type.slots) violate(rule::not_implemented, "the type is too large");
    type.slots += member->slots;
    type.bytes = std::max(type.bytes, offset + member->bytes);
    type.alignment = std::max(type.alignment, member->alignment);
  }
  return type;
}

Type pointer_type(uint32_t storage, const Type* pointee, uint32_t stride) {
  Type type = scalar_type(Component::u64, Kind::pointer);
  type.storage = static_cast<Storage>(storage);
  type.element = pointee;
  type.stride = stride;
  return type;
}

Type untyped_pointer_type(uint32_t storage, uint32_t stride) {
  static const Type byte = scalar_type(Component::u8);
  Type type = pointer_type(storage, &byte, stride);
  type.untyped = true;
  return type;
}

Type matrix_type(Decoder& d, const Source& source) {
  const uint32_t scope = d.constant32(source[1]);
  if (scope != static_cast<uint32_t>(Scope::subgroup) && scope != static_cast<uint32_t>(Scope::workgroup)) {
    violate("VUID-StandaloneSpirv-Scope-12243", "its scope is {}", scope);
  }
  const Type& component = d.type_of(source[0]);
  const Geometry& geometry = d.program.geometry;
  // The older extension has no uses.
  const Use use =
      source.op == Op::OpTypeCooperativeMatrixNV ? Use::accumulator : static_cast<Use>(d.constant32(source[4]));
  MatrixType matrix{component.component, use, d.constant32(source[2]), d.constant32(source[3]),
                    static_cast<Scope>(scope)};
  if (matrix.scope == Scope::workgroup) matrix.invocations = geometry.invocations();
  constexpr uint32_t most_elements = 1U << 24U;
  if (matrix.use > Use::accumulator || matrix.elements() == 0 ||
      checked_product(matrix.rows, matrix.columns) > most_elements) {
    violate("VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10163", "no device has such a use or size");
  }
  const uint32_t subgroups = matrix.scope == Scope::workgroup ? geometry.subgroups() : 1;
  std::vector<uint32_t> elements = spread_elements(matrix, subgroups, geometry.subgroup_size, d.program.style.spread);
  Type type = sequence_type(Kind::matrix, component,
                            static_cast<uint32_t>(elements.size()) / subgroups / geometry.subgroup_size);
  type.matrix = matrix;
  type.elements = std::move(elements);
  return type;
}

// It points to nothing until its OpTypePointer comes.
Type forward_pointer_type(const Decoder& d, const Source& source) {
  static const Type nothing;
  if (d.module.definition(source[0]).op != Op::OpTypePointer || d.values[source[0]].type != nullptr) {
    violate(rule::invalid_module, "%{} is no later pointer type", source[0]);
  }
  return pointer_type(source[1], &nothing, 0);
}

std::optional<Type> read_type(Decoder& d, const Source& source) {
  const auto stride = d.module.decoration(source.id, Decoration::ArrayStride);
  switch (source.op) {
    case Op::OpTypeVoid:
    case Op::OpTypeFunction: return Type{};
    case Op::OpTypeBool: return scalar_type(Component::u32);
    case Op::OpTypeInt:
    case Op::OpTypeFloat: return scalar_type(number_component(source));
    case Op::OpTypeVector: return sequence_type(Kind::vector, d.type_of(source[0]), source[1]);
    case Op::OpTypeVectorIdEXT: return sequence_type(Kind::vector, d.type_of(source[0]), d.constant32(source[1]));
    case Op::OpTypeMatrix: return sequence_type(Kind::array, d.type_of(source[0]), source[1]);
    case Op::OpTypeArray: return sequence_type(Kind::array, d.type_of(source[0]), d.constant32(source[1]), stride);
    case Op::OpTypeRuntimeArray: return sequence_type(Kind::array, d.type_of(source[0]), 0, stride);
    case Op::OpTypeStruct: return structure_type(d, source);
    case Op::OpTypePointer: return pointer_type(source[0], &d.type_of(source[1]), stride.value_or(0));
    case Op::OpTypeUntypedPointerKHR: return untyped_pointer_type(source[0], stride.value_or(0));
    case Op::OpTypeForwardPointer: return forward_pointer_type(d, source);
    case Op::OpTypeCooperativeMatrixNV:
    case Op::OpTypeCooperativeMatrixKHR: return matrix_type(d, source);
    case Op::OpTypeTensorLayoutNV:
    case Op::OpTypeTensorViewNV: return tensor_type(d, source);
    default: return std::nullopt;
  }
}

void declare_type(Decoder& d, const Source& source, Type type) {
  const uint32_t id = source.op == Op::OpTypeForwardPointer ? d.module.definition(source[0]).id : source.id;
  // A forward pointer is completed in place, since other types refer to it already.
  const auto forward = d.values[id].type == nullptr
                           ? d.program.types.end()
                           : std::ranges::find(d.program.types, d.values[id].type, [](const Type& t) { return &t; });
  Type& stored = forward == d.program.types.end() ? d.program.types.emplace_back() : *forward;
  stored = std::move(type);
  d.values[id].type = &stored;
}

void declare_scalar(Decoder& d, const Source& source, Cell cell, bool is_boolean) {
  if (const auto id = d.module.decoration(source.id, Decoration::SpecId);
      id && d.request.specialization.contains(*id)) {
    const std::vector<std::byte>& bytes = d.request.specialization.at(*id);
    if (bytes.size() != d.result_type().bytes) {
      violate("VUID-VkSpecializationMapEntry-constantID-00776", "constant {} has {} bytes, but is given {}", *id,
              d.result_type().bytes, bytes.size());
    }
    cell = load_cell(bytes.data(), d.result_type().bytes);
  }
  const Slot slot = d.define();
  d.program.constants.at(slot) = is_boolean ? static_cast<Cell>(cell != 0) : cell & low_bits(d.result_type().bits);
}

// Decodes an instruction, and runs it at once on the constants, as on a subgroup of one lane.
void fold(Decoder& d, Source source, Op op, size_t skipped_operands = 0) {
  const Source* original = d.current;
  source.op = op;
  source.operands = source.from(skipped_operands);
  d.current = &source;
  try {
    // The others need a running dispatch.
    const bool decoded = op == Op::OpCooperativeMatrixLengthKHR || op == Op::OpCooperativeMatrixLengthNV
                             ? decode_matrix(d, source)
                         : op == Op::OpExtInst ? decode_extended(d, source) && d.program.code.empty()
                                               : decode_composite(d, source) || decode_arithmetic(d, source);
    if (!decoded) violate(rule::invalid_module, "{} cannot make a constant", name_of(op));
    for (const Instruction& i : d.program.code) d.require_slots(std::max({i.result, i.a, i.b, i.c}), i.count);
  } catch (const Violation&) {
    d.current = original;
    throw;
  }
  d.current = original;
  Subgroup one{.size = 1, .cells = d.program.constants.data(), .undefined = d.program.undefined_constants.data()};
  one.activate(1);
  for (const Instruction& instruction : d.program.code) instruction.run(one, instruction);
  d.program.code.clear();
}

uint32_t smallest_scalar(const Type& type) {
  uint32_t bytes = type.kind == Kind::structure ? 8 : type.bits / 8;
  if (type.kind == Kind::array) bytes = smallest_scalar(*type.element);
  for (const Member& member : type.members) bytes = std::min(bytes, smallest_scalar(*member.type));
  return bytes;
}

// A buffer of SPIR-V 1.0 has the storage class of a uniform one, and a decoration that says otherwise.
bool is_read_only(const Module& module, const Source& variable, Storage storage, uint32_t type_id) {
  const Source& given = module.definition(type_id);
  const Source& block = given.op == Op::OpTypeArray ? module.definition(given[0]) : given;
  if (storage == Storage::Workgroup) return false;
  if (storage != Storage::StorageBuffer && !module.decoration(block.id, Decoration::BufferBlock)) return true;
  bool members_are = block.op == Op::OpTypeStruct;
  for (uint32_t k = 0; k < block.size(); ++k)
    members_are = members_are && module.decoration(block.id, Decoration::NonWritable, k);
  return members_are || module.decoration(variable.id, Decoration::NonWritable);
}

void declare_memory_variable(Decoder& d, const Source& source) {
  const Type& pointer = d.result_type();
  if (pointer.kind != Kind::pointer) violate(rule::invalid_module, "its type is no pointer");
  const uint32_t pointee_id = pointer.untyped ? source[1] : d.module.definition(source.type_id)[1];
  const Type* pointee = &d.type_of(pointee_id);
  Program& program = d.program;
  const Cell address = Cell{program.regions.size()} << region_shift;
  RegionDeclaration region{pointer.storage, d.module.decoration(source.id, Decoration::DescriptorSet).value_or(0),
                           d.module.decoration(source.id, Decoration::Binding).value_or(0)};
  region.is_read_only = is_read_only(d.module, source, pointer.storage, pointee_id);
  uint32_t count = 1;
  if (pointer.storage == Storage::Workgroup) {
    constexpr uint32_t matrix_alignment = 16;
    // Blocks lie over each other.
    region.offset = d.module.decoration(pointee_id, Decoration::Block) ? 0 : program.shared_bytes;
    region.bytes = pointee->bytes;
    region.zeroed = source.size() > (pointer.untyped ? 2 : 1);
    program.shared_bytes = std::max(program.shared_bytes, round_up(region.offset + region.bytes, matrix_alignment));
    program.shared_grain = std::min(program.shared_grain, smallest_scalar(*pointee));
  } else if (pointer.storage != Storage::StorageBuffer && pointer.storage != Storage::Uniform &&
             pointer.storage != Storage::PushConstant) {
    violate(rule::not_implemented, "variables of storage class {}", source[0]);
  } else if (pointee->kind == Kind::array) {
    // An array of descriptors has a region for each element.
    count = pointee->length;
    if (count == 0) violate(rule::not_implemented, "a runtime array of descriptors");
    if (program.regions.size() + count > wild_bit >> region_shift)
      violate(rule::not_implemented, "{} descriptors", count);
    Type& descriptors = program.types.emplace_back(*pointee);
    descriptors.storage = pointer.storage;
    pointee = &descriptors;
  }
  for (; region.array_element < count; ++region.array_element) program.regions.push_back(region);
  const auto has = [&](Decoration name) { return d.module.decoration(source.id, name).has_value(); };
  d.values[source.id] = {.type = &pointer,
                         .fixed = address,
                         .pointee = pointee,
                         .is_coherent = has(Decoration::Coherent) || has(Decoration::Volatile),
                         .is_relaxed = has(Decoration::RelaxedPrecision)};
}

void declare_variable(Decoder& d, const Source& source) {
  if (!in_registers(d.result_type().storage)) return declare_memory_variable(d, source);
  const Slot first = d.program.slots;
  declare_register_variable(d, source);
  if (const auto name = d.module.decoration(source.id, Decoration::BuiltIn)) {
    d.program.built_ins.push_back({static_cast<spv::BuiltIn>(*name), first, d.program.slots - first});
  }
}

void declare(Decoder& d, const Source& source) {
  if (std::optional<Type> type = read_type(d, source)) return declare_type(d, source, std::move(*type));
  switch (source.op) {
    case Op::OpExtInstImport: break;
    case Op::OpConstantTrue:
    case Op::OpSpecConstantTrue: declare_scalar(d, source, 1, true); break;
    case Op::OpConstantFalse:
    case Op::OpSpecConstantFalse: declare_scalar(d, source, 0, true); break;
    case Op::OpConstant:
    case Op::OpSpecConstant:
      declare_scalar(d, source, source[0] | (source.size() > 1 ? Cell{source[1]} << 32U : 0), false);
      break;
    case Op::OpConstantNull: d.define(); break;
    case Op::OpConstantComposite:
    case Op::OpSpecConstantComposite: fold(d, source, Op::OpCompositeConstruct); break;
    case Op::OpConstantCompositeReplicateEXT:
    case Op::OpSpecConstantCompositeReplicateEXT: fold(d, source, Op::OpCompositeConstructReplicateEXT); break;
    case Op::OpSpecConstantOp: fold(d, source, static_cast<Op>(source[0]), 1); break;
    case Op::OpUndef:
    case Op::OpExtInst: fold(d, source, source.op); break;
    case Op::OpVariable: declare_variable(d, source); break;
    case Op::OpUntypedVariableKHR: declare_memory_variable(d, source); break;
    default: violate(rule::not_implemented, "the reference driver lacks this instruction");
  }
}

}  // namespace

void decode_declarations(Decoder& decoder) {
  decoder.allocate(1);  // Slot 0 is a zero, for the operands that an instruction does not have.
  for (const Source& source : decoder.module.sources) {
    if (source.op == Op::OpFunction) break;
    decoder.current = &source;
    declare(decoder, source);
  }
  decoder.current = nullptr;
}

}  // namespace coopcheck::driver
