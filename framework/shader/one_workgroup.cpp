#include <glslang/SPIRV/spirv.hpp11>

#include "framework/shader/user_module.hpp"

namespace coopcheck {
namespace {

using spv::Op;

void add_words(Spirv& to, Op op, const std::vector<uint32_t>& operands) {
  to.push_back(static_cast<uint32_t>(op) | static_cast<uint32_t>((operands.size() + 1) << 16U));
  to.insert(to.end(), operands.begin(), operands.end());
}

// A new entry point, which calls the old one in a single workgroup.
class WorkgroupGuard {
 public:
  WorkgroupGuard(const Spirv& module, const std::array<uint32_t, 3>& id) : module_(&module), bound_(module[3]) {
    for_each_instruction(module, [&](uint32_t opcode, std::span<const uint32_t> operands) {
      const auto op = static_cast<Op>(opcode);
      if (op == Op::OpEntryPoint) old_entry_ = operands[1];
      if (op == Op::OpDecorate && operands.size() == 3 && operands[1] == built_in && operands[2] == workgroup_id)
        variable_ = operands[0];
      if (op >= Op::OpTypeVoid && op <= Op::OpTypeFunction)
        types_[{op, {operands.begin() + 1, operands.end()}}] = operands[0];
    });
    add_function(id);
  }

  [[nodiscard]] Spirv module() const {
    Spirv result(module_->begin(), module_->begin() + spirv_header_words);
    result[3] = bound_;
    Spirv decorations = decorations_;
    Spirv declarations = declarations_;
    for_each_instruction(*module_, [&](uint32_t opcode, std::span<const uint32_t> old) {
      const auto op = static_cast<Op>(opcode);
      std::vector<uint32_t> operands(old.begin(), old.end());
      const auto insert_once = [&](Spirv& words) {
        std::ranges::copy(std::exchange(words, {}), back_inserter(result));
      };
      if (op == Op::OpDecorate) insert_once(decorations);
      if (op == Op::OpFunction) insert_once(declarations);
      if (op == Op::OpExecutionMode || op == Op::OpExecutionModeId) operands[0] = entry_;
      if (op == Op::OpEntryPoint) {
        operands[1] = entry_;
        if (std::ranges::count(old.subspan(4), variable_) == 0) operands.push_back(variable_);  // After "main".
      }
      add_words(result, op, operands);
    });
    result.insert(result.end(), function_.begin(), function_.end());
    return result;
  }

 private:
  static constexpr auto built_in = static_cast<uint32_t>(spv::Decoration::BuiltIn);
  static constexpr auto workgroup_id = static_cast<uint32_t>(spv::BuiltIn::WorkgroupId);
  static constexpr auto input = static_cast<uint32_t>(spv::StorageClass::Input);

  uint32_t type(Op op, std::vector<uint32_t> operands = {}) {
    const auto [found, is_new] = types_.try_emplace({op, operands}, bound_);
    operands.insert(operands.begin(), bound_);
    if (is_new) add_words(declarations_, op, operands);
    bound_ += is_new ? 1 : 0;
    return found->second;
  }

  uint32_t value(Spirv& to, Op op, uint32_t of_type, std::vector<uint32_t> operands) {
    operands.insert(operands.begin(), {of_type, bound_});
    add_words(to, op, operands);
    return bound_++;
  }

  void add_function(const std::array<uint32_t, 3>& id) {
    const uint32_t word = type(Op::OpTypeInt, {32, 0});
    const uint32_t triple = type(Op::OpTypeVector, {word, 3});
    const uint32_t nothing = type(Op::OpTypeVoid);
    const uint32_t truth = type(Op::OpTypeBool);
    const uint32_t truths = type(Op::OpTypeVector, {truth, 3});
    if (variable_ == 0) {
      variable_ = value(declarations_, Op::OpVariable, type(Op::OpTypePointer, {input, triple}), {input});
      add_words(decorations_, Op::OpDecorate, {variable_, built_in, workgroup_id});
    }
    std::vector<uint32_t> parts(id.begin(), id.end());
    for (uint32_t& part : parts) part = value(declarations_, Op::OpConstant, word, {part});
    const uint32_t wanted = value(declarations_, Op::OpConstantComposite, triple, parts);
    entry_ = value(function_, Op::OpFunction, nothing, {0, type(Op::OpTypeFunction, {nothing})});
    const uint32_t call = bound_++;
    const uint32_t end = bound_++;
    add_words(function_, Op::OpLabel, {bound_++});
    const uint32_t own = value(function_, Op::OpLoad, triple, {variable_});
    const uint32_t is_wanted =
        value(function_, Op::OpAll, truth, {value(function_, Op::OpIEqual, truths, {own, wanted})});
    add_words(function_, Op::OpSelectionMerge, {end, 0});
    add_words(function_, Op::OpBranchConditional, {is_wanted, call, end});
    add_words(function_, Op::OpLabel, {call});
    value(function_, Op::OpFunctionCall, nothing, {old_entry_});
    add_words(function_, Op::OpBranch, {end});
    add_words(function_, Op::OpLabel, {end});
    add_words(function_, Op::OpReturn, {});
    add_words(function_, Op::OpFunctionEnd, {});
  }

  const Spirv* module_;
  uint32_t bound_;
  uint32_t old_entry_ = 0;
  uint32_t entry_ = 0;
  uint32_t variable_ = 0;
  std::map<std::pair<Op, std::vector<uint32_t>>, uint32_t> types_;
  Spirv decorations_;
  Spirv declarations_;
  Spirv function_;
};

}  // namespace

Spirv for_one_workgroup(const Spirv& module, const std::array<uint32_t, 3>& id) {
  return WorkgroupGuard(module, id).module();
}

}  // namespace coopcheck
