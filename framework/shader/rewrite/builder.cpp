#include "framework/shader/rewrite/builder.hpp"

#include <algorithm>

namespace coopcheck::parsed {

Builder::Builder(const Spirv& words) : old_(words), header_(words.begin(), words.begin() + spirv_header_words) {
  declarations_.assign(old_.code().begin(), std::ranges::find(old_.code(), Op::OpFunction, &Instruction::op));
  first_function_ = declarations_.size();
}

uint32_t Builder::declare(Op op, uint32_t type, const Ids& operands) {
  const auto found = std::ranges::find_if(
      declarations_, [&](const Instruction& x) { return x.op == op && x.type == type && x.operands == operands; });
  return found != declarations_.end() ? found->id : declare_new(op, type, operands);
}

uint32_t Builder::declare_new(Op op, uint32_t type, const Ids& operands) {
  declarations_.push_back({op, type, new_id(), operands});
  return declarations_.back().id;
}

uint32_t Builder::local_pointer_type(uint32_t pointee) {
  return declare(Op::OpTypePointer, 0, {static_cast<uint32_t>(spv::StorageClass::Function), pointee});
}

uint32_t Builder::local_variable(uint32_t type) {
  const auto function = std::ranges::find(code_.rbegin(), code_.rend(), Op::OpFunction, &Instruction::op).base();
  const auto first_label = std::ranges::find(function, code_.end(), Op::OpLabel, &Instruction::op);
  const Ids storage{static_cast<uint32_t>(spv::StorageClass::Function)};
  return code_.insert(first_label + 1, {Op::OpVariable, local_pointer_type(type), new_id(), storage})->id;
}

void Builder::emit(Instruction x) {
  if (x.op == Op::OpLabel) {
    if (old_.defines(x.id)) old_block_ = x.id;
    last_parts_[old_block_] = x.id;
  }
  code_.push_back(std::move(x));
}

uint32_t Builder::value(Op op, uint32_t type, const Ids& operands) {
  emit({op, type, new_id(), operands});
  return code_.back().id;
}

uint32_t Builder::extended(uint32_t number, uint32_t type, Ids operands) {
  // glslang always imports that set, and first.
  operands.insert(operands.begin(),
                  {std::ranges::find(declarations_, Op::OpExtInstImport, &Instruction::op)->id, number});
  return value(Op::OpExtInst, type, operands);
}

uint32_t Builder::workgroup_id() {
  const Ids decoration{static_cast<uint32_t>(spv::Decoration::BuiltIn),
                       static_cast<uint32_t>(spv::BuiltIn::WorkgroupId)};
  for (const Instruction& x : declarations_) {
    if (x.op == Op::OpDecorate && std::ranges::equal(std::span(x.operands).subspan(1), decoration)) return x[0];
  }
  constexpr auto input = static_cast<uint32_t>(spv::StorageClass::Input);
  const uint32_t pointer_type = declare(Op::OpTypePointer, 0, {input, declare(Op::OpTypeVector, 0, {word_type(), 3})});
  const uint32_t variable = declare_new(Op::OpVariable, pointer_type, {input});
  std::ranges::find(declarations_, Op::OpEntryPoint, &Instruction::op)->operands.push_back(variable);
  declarations_.insert(std::ranges::find(declarations_, Op::OpDecorate, &Instruction::op),
                       {Op::OpDecorate, 0, 0, {variable, decoration[0], decoration[1]}});
  return variable;
}

uint32_t Builder::hidden_zero() {
  const uint32_t variable = workgroup_id();
  const uint32_t id = value(Op::OpLoad, declare(Op::OpTypeVector, 0, {word_type(), 3}), {variable});
  return value(Op::OpCompositeExtract, word_type(), {id, 2});
}

Spirv Builder::finish() && {
  Spirv words = std::move(header_);
  declarations_.insert(declarations_.end(), code_.begin(), code_.end());
  for (Instruction& x : declarations_) {
    for (size_t i = 1; x.op == Op::OpPhi && i < x.operands.size(); i += 2) x.operands[i] = last_parts_.at(x[i]);
    const size_t first = words.size();
    words.push_back(static_cast<uint32_t>(x.op));
    if (x.type != 0) words.push_back(x.type);
    if (x.id != 0) words.push_back(x.id);
    words.insert(words.end(), x.operands.begin(), x.operands.end());
    words[first] |= static_cast<uint32_t>(words.size() - first) << 16U;
  }
  return words;
}

}  // namespace coopcheck::parsed
