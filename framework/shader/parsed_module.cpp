#include "framework/shader/parsed_module.hpp"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <memory>

#include "framework/model/errors.hpp"

namespace coopcheck::parsed {
namespace {

spv_result_t append_instruction(void* list, const spv_parsed_instruction_t* found) {
  Instruction x{static_cast<Op>(found->opcode), found->type_id, found->result_id};
  const size_t first = 1 + (x.type != 0 ? 1 : 0) + (x.id != 0 ? 1 : 0);
  const std::span words = std::span(found->words, found->num_words).subspan(first);
  x.operands.assign(words.begin(), words.end());
  for (const spv_parsed_operand_t& operand : std::span(found->operands, found->num_operands)) {
    if (operand.type == SPV_OPERAND_TYPE_ID) x.inputs.push_back(operand.offset - first);
  }
  static_cast<std::vector<Instruction>*>(list)->push_back(std::move(x));
  return SPV_SUCCESS;
}

}  // namespace

std::optional<size_t> layout_position(const Instruction& x) {
  if (x.op == Op::OpCooperativeMatrixLoadKHR) return 1;
  if (x.op == Op::OpCooperativeMatrixStoreKHR) return 2;
  return std::nullopt;
}

Module::Module(const Spirv& words) {
  const std::unique_ptr<spv_context_t, decltype(&spvContextDestroy)> context(spvContextCreate(SPV_ENV_UNIVERSAL_1_6),
                                                                             spvContextDestroy);
  if (spvBinaryParse(context.get(), &code_, words.data(), words.size(), nullptr, append_instruction, nullptr) !=
      SPV_SUCCESS) {
    throw SuiteError("it is no SPIR-V module");
  }
  for (size_t i = 0; i < code_.size(); ++i) {
    const Instruction& x = code_[i];
    // So that no walk through types or chains can go round.
    const bool is_walked = x.op == Op::OpTypeArray || is_chain(x.op);
    if (is_walked && !positions_.contains(x[0])) throw SuiteError("it uses an id before its definition");
    if (x.id != 0 && !positions_.emplace(x.id, i).second) throw SuiteError("it defines an id twice");
  }
}

spv::StorageClass Module::storage_of(uint32_t pointer) const {
  return static_cast<spv::StorageClass>(type_of(pointer)[0]);
}

std::optional<uint32_t> Module::literal(uint32_t id) const {
  const Instruction& x = definition(id);
  if (x.op == Op::OpConstant) return x[0];
  return x.op == Op::OpConstantNull ? std::optional(0U) : std::nullopt;
}

bool Module::is_matrix(uint32_t type) const {
  return type != 0 && definition(type).op == Op::OpTypeCooperativeMatrixKHR;
}

bool Module::holds_matrix(uint32_t type) const {
  const Instruction& x = definition(type);
  if (x.op == Op::OpTypeArray) return holds_matrix(x[0]);
  if (x.op != Op::OpTypeStruct) return is_matrix(type);
  return std::ranges::any_of(x.operands, [&](uint32_t part) { return &definition(part) < &x && holds_matrix(part); });
}

bool Module::is_matrix_operation(const Instruction& x) const {
  switch (x.op) {
    case Op::OpCompositeConstruct: return is_matrix(x.type);
    case Op::OpName:
    case Op::OpDecorate:
    case Op::OpConstantComposite:
    case Op::OpConstantCompositeReplicateEXT:
    case Op::OpSpecConstantComposite:
    case Op::OpConstantNull:
    case Op::OpUndef:
    case Op::OpVariable:
    case Op::OpLoad:
    case Op::OpStore:
    case Op::OpCopyObject:
    case Op::OpCompositeExtract:
    case Op::OpCompositeInsert:
    case Op::OpPhi:
    case Op::OpSelect:
    case Op::OpFunction:
    case Op::OpFunctionParameter:
    case Op::OpFunctionCall:
    case Op::OpReturnValue: return false;
    default:
      return is_matrix(x.type) ||
             std::ranges::any_of(x.inputs, [&](size_t i) { return is_matrix(definition(x[i]).type); });
  }
}

uint32_t Module::indexed_matrix(uint32_t type, const Ids& indices) const {
  for (const uint32_t index : indices) {
    const Instruction& x = definition(type);
    if (is_matrix(type)) return type;
    type = x[x.op == Op::OpTypeStruct ? index : 0];
  }
  return 0;
}

std::optional<ComponentPointer> Module::component_at(uint32_t pointer) const {
  const Instruction& chain = definition(pointer);
  if (chain.op != Op::OpAccessChain && chain.op != Op::OpInBoundsAccessChain) return std::nullopt;
  Ids indices;
  for (const uint32_t index : std::span(chain.operands).subspan(1)) indices.push_back(literal(index).value_or(0));
  const uint32_t matrix = indexed_matrix(type_of(chain[0])[1], indices);
  return matrix != 0 ? std::optional(ComponentPointer{matrix, chain.operands.back()}) : std::nullopt;
}

}  // namespace coopcheck::parsed
