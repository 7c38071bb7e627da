#include "framework/shader/value_flow.hpp"

#include <unordered_set>

namespace coopcheck::parsed {

ValueFlow::ValueFlow(const Module& module) : module_(&module) {
  uint32_t function = 0;
  for (const Instruction& x : module.code()) {
    if (x.op == Op::OpFunction) function = x.id;
    link(x, function);
  }
}

uint32_t ValueFlow::root_of(uint32_t pointer) const {
  const Instruction& made = module_->definition(pointer);
  return is_chain(made.op) ? root_of(made[0]) : pointer;
}

bool ValueFlow::is_local(uint32_t pointer) const {
  if (module_->type_of(pointer).op != Op::OpTypePointer) return false;
  const spv::StorageClass storage = module_->storage_of(pointer);
  return storage == spv::StorageClass::Function || storage == spv::StorageClass::Private;
}

uint32_t ValueFlow::reads_component(const Instruction& x) const {
  if (x.op == Op::OpLoad) return module_->component_at(x[0]).value_or(ComponentPointer{}).matrix_type;
  if (x.op != Op::OpCompositeExtract) return 0;
  return module_->indexed_matrix(module_->definition(x.operands.at(0)).type,
                                 {x.operands.begin() + 1, x.operands.end()});
}

uint32_t ValueFlow::writes_component(const Instruction& x) const {
  if (x.op == Op::OpStore) return module_->component_at(x[0]).value_or(ComponentPointer{}).matrix_type;
  if (x.op != Op::OpCompositeInsert) return 0;
  return module_->indexed_matrix(x.type, {x.operands.begin() + 2, x.operands.end()});
}

bool ValueFlow::passes_on(const Instruction& x) const {
  if (reads_component(x) != 0 || writes_component(x) != 0) return false;
  switch (x.op) {
    case Op::OpLoad:
    case Op::OpStore:
    case Op::OpCopyMemory: return is_local(x[0]);
    case Op::OpSelect:
    case Op::OpCompositeExtract: return module_->holds_matrix(x.type);
    case Op::OpCompositeInsert:
    case Op::OpCompositeConstruct:
    case Op::OpConstantComposite: return module_->holds_matrix(x.type) && !module_->is_matrix(x.type);
    case Op::OpName:
    case Op::OpDecorate:
    case Op::OpVariable:
    case Op::OpCopyObject:
    case Op::OpCopyLogical:
    case Op::OpPhi:
    case Op::OpFunction:
    case Op::OpFunctionParameter:
    case Op::OpFunctionCall:
    case Op::OpReturnValue: return true;
    default: return false;
  }
}

void ValueFlow::link_call(const Instruction& call) {
  const Instruction* const callee = &module_->definition(call[0]);
  sources_[call.id].push_back(callee);
  const size_t first = callee - module_->code().data();
  for (size_t i = 1; i < call.operands.size(); ++i) {
    const Instruction& parameter = module_->code().at(first + i);
    const uint32_t argument = root_of(call[i]);
    sources_[parameter.id].push_back(&module_->definition(argument));
    if (is_local(call[i])) sources_[argument].push_back(&parameter);
  }
}

void ValueFlow::link(const Instruction& x, uint32_t function) {
  const auto add = [&](uint32_t to, uint32_t from) { sources_[to].push_back(&module_->definition(root_of(from))); };
  if (x.op == Op::OpStore && writes_component(x) != 0) return sources_[root_of(x[0])].push_back(&x);
  // Its other components stay.
  if (writes_component(x) != 0) return add(x.id, x[1]);
  if (!passes_on(x)) return;
  switch (x.op) {
    case Op::OpStore:
    case Op::OpCopyMemory: return add(root_of(x[0]), x[1]);
    case Op::OpReturnValue: return add(function, x[0]);
    case Op::OpFunctionCall: return link_call(x);
    case Op::OpName:
    case Op::OpDecorate:
    case Op::OpFunction: return;
    default:
      for (const size_t i : x.inputs) {
        const bool is_condition = x.op == Op::OpSelect && i == 0;
        if (!is_condition && module_->definition(x[i]).type != 0) add(x.id, x[i]);
      }
  }
}

std::vector<const Instruction*> ValueFlow::makers(uint32_t id) const {
  const bool is_matrix = module_->holds_matrix(module_->definition(id).type);
  std::vector<const Instruction*> found;
  std::vector<const Instruction*> pending{&module_->definition(id)};
  std::unordered_set<const Instruction*> seen{pending.back()};
  while (!pending.empty()) {
    const Instruction& x = *pending.back();
    pending.pop_back();
    // A structure may hold both matrices and numbers.
    if (!passes_on(x) && is_matrix == (x.type == 0 || module_->holds_matrix(x.type))) found.push_back(&x);
    const auto sources = sources_.find(x.id);
    if (sources == sources_.end()) continue;
    for (const Instruction* source : sources->second) {
      if (seen.insert(source).second) pending.push_back(source);
    }
  }
  return found;
}

}  // namespace coopcheck::parsed
