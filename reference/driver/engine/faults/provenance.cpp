#include "reference/driver/engine/faults/provenance.hpp"

#include "reference/driver/engine/faults/site.hpp"

#include <algorithm>
#include <ranges>

namespace coopcheck::driver {
namespace {

bool is_constant(Op op) { return op >= Op::OpConstantTrue && op <= Op::OpConstantNull; }
bool is_specialization(Op op) { return op >= Op::OpSpecConstantTrue && op <= Op::OpSpecConstantOp; }
// All of its operands are values.
bool is_calculation(Op op) {
  return (op >= Op::OpConvertFToU && op <= Op::OpFMod) || (op >= Op::OpShiftRightLogical && op <= Op::OpNot);
}

}  // namespace

Provenance::Provenance(const Module& module) : module_(&module) {
  for (const Source& source : module.sources) {
    if (source.op == Op::OpFunction) functions_.push_back(&source);
    if (source.op == Op::OpLoopMerge) constructs_.push_back({&source, &module.definition(source[0]), Flow::loop});
    if (source.op == Op::OpSelectionMerge && &source != &module.sources.back()) {
      const bool switches = (&source)[1].op == Op::OpSwitch;
      constructs_.push_back({&source, &module.definition(source[0]), switches ? Flow::switch_case : Flow::branch});
    }
    if (source.op == Op::OpStore || source.op == Op::OpCopyMemory) writes_[root_of(source[0]).id].push_back(&source);
    if (source.op != Op::OpFunctionCall) continue;
    calls_[source[0]].push_back(&source);
    for (const uint32_t argument : source.from(1)) writes_[root_of(argument).id].push_back(&source);
  }
}

const Source& Provenance::root_of(uint32_t pointer) const {
  const Source& made = module_->definition(pointer);
  return is_chain(made.op) ? root_of(made[0]) : made;
}

const Provenance::Construct* Provenance::innermost(const Source& source) const {
  for (const Construct& construct : constructs_ | std::views::reverse) {
    if (construct.holds(&source)) return &construct;
  }
  return nullptr;
}

const Source* Provenance::function_of(const Source& source) const {
  const auto after = std::ranges::upper_bound(functions_, &source);
  return after == functions_.begin() ? nullptr : after[-1];
}

const Source* Provenance::only_call_of(const Source* function) const {
  const auto calls = function != nullptr ? calls_.find(function->id) : calls_.end();
  return calls != calls_.end() && calls->second.size() == 1 ? calls->second.front() : nullptr;
}

Flow Provenance::flow_around(const Source& source) const {
  if (const Construct* construct = innermost(source)) return construct->flow;
  const Source* function = function_of(source);
  return function == nullptr || function->id == module_->entry_function ? Flow::straight : Flow::function;
}

// `write` is the last before `at` in the text. It may yet be skipped, or a loop may bring a later one round.
bool Provenance::reaches_alone(const Source& write, const Source& at, uint32_t variable) const {
  const Construct* around = innermost(write);
  if (around != nullptr && !around->holds(&at)) return false;
  return std::ranges::none_of(constructs_, [&](const Construct& loop) {
    return loop.flow == Flow::loop && loop.holds(&at) && !loop.holds(&write) &&
           std::ranges::any_of(writes_.at(variable), [&](const Source* other) { return loop.holds(other); });
  });
}

// The store, to all or a part of the variable, whose value `at` sees.
const Source* Provenance::assignment_to(uint32_t pointer, const Source& at) const {
  const Source& variable = root_of(pointer);
  const Source* function = function_of(at);
  const Source* last = nullptr;
  if (const auto writes = writes_.find(variable.id); writes != writes_.end()) {
    for (const Source* write : writes->second) {
      if (function_of(*write) != function_of(*writes->second.front())) return nullptr;
      if (write < &at && write > function) last = write;
    }
  }
  if (last != nullptr) return last->op == Op::OpStore && reaches_alone(*last, at, variable.id) ? last : nullptr;
  const Source* call = only_call_of(function);
  if (call == nullptr || pointer != variable.id) return nullptr;
  if (variable.op == Op::OpFunctionParameter) return assignment_to((*call)[&variable - function], *call);
  return function_of(variable) == nullptr ? assignment_to(pointer, *call) : nullptr;
}

std::optional<NumberSource> Provenance::source_of_load(const Source& load, int depth) const {
  const Source& pointer_type = module_->definition(module_->definition(load[0]).type_id);
  switch (static_cast<Storage>(pointer_type[0])) {
    case Storage::PushConstant: return NumberSource::push;
    case Storage::Uniform: return NumberSource::uniform;
    case Storage::StorageBuffer:
    case Storage::PhysicalStorageBuffer: return NumberSource::storage;
    case Storage::Input: return NumberSource::built_in;
    case Storage::Workgroup: return std::nullopt;
    default: break;
  }
  const Source* store = assignment_to(load[0], load);
  if (store == nullptr || root_of(load[0]).id != load[0] || root_of((*store)[0]).id != (*store)[0]) return std::nullopt;
  return source_of_number((*store)[1], depth + 1);
}

std::optional<NumberSource> Provenance::source_of_number(uint32_t id, int depth) const {
  constexpr int deepest = 16;
  const Source& made = module_->definition(id);
  if (depth > deepest) return std::nullopt;
  if (is_constant(made.op)) return NumberSource::constant;
  if (is_specialization(made.op)) return NumberSource::specialization;
  if (made.op == Op::OpLoad) return source_of_load(made, depth);
  if (made.op == Op::OpCompositeExtract) return source_of_number(made[0], depth + 1);
  if (!is_calculation(made.op)) return std::nullopt;
  NumberSource found = NumberSource::constant;
  for (const uint32_t operand : made.operands) {
    const std::optional<NumberSource> source = source_of_number(operand, depth + 1);
    if (source == NumberSource::constant) continue;
    if (!source || (found != NumberSource::constant && found != source)) return std::nullopt;
    found = *source;
  }
  return found;
}

std::optional<MatrixSource> Provenance::source_of_variable(uint32_t pointer, const Source& at) const {
  const Source* store = assignment_to(pointer, at);
  if (store == nullptr) return std::nullopt;
  const bool is_whole = root_of(pointer).id == pointer;
  if (!is_whole) return (*store)[0] == pointer ? source_of_matrix((*store)[1]) : std::nullopt;
  return root_of((*store)[0]).id == (*store)[0] ? source_of_matrix((*store)[1]) : MatrixSource::computed;
}

std::optional<MatrixSource> Provenance::source_of_matrix(uint32_t id) const {
  const Source& made = module_->definition(id);
  if (is_constant(made.op) || is_specialization(made.op)) return MatrixSource::constant;
  switch (made.op) {
    case Op::OpCooperativeMatrixLoadKHR:
    case Op::OpCooperativeMatrixLoadTensorNV: return MatrixSource::loaded;
    case Op::OpCooperativeMatrixMulAddKHR: return MatrixSource::multiplied;
    case Op::OpLoad: return source_of_variable(made[0], made);
    case Op::OpCopyObject: return source_of_matrix(made[0]);
    case Op::OpPhi:
    case Op::OpSelect:
    case Op::OpUndef:
    case Op::OpCompositeExtract:
    case Op::OpFunctionParameter:
    case Op::OpFunctionCall: return std::nullopt;
    default: return MatrixSource::computed;
  }
}

}  // namespace coopcheck::driver
