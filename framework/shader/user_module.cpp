#include "framework/shader/user_module.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glslang/SPIRV/spirv.hpp11>
#include <ranges>
#include <set>

#include "framework/model/errors.hpp"
#include "framework/shader/module_info.hpp"

namespace coopcheck {
namespace {

using Operands = std::span<const uint32_t>;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;

// Calls change(opcode, operands) for each instruction, and keeps it if that returns true.
template <class Change>
Spirv rewritten(const Spirv& module, Change change) {
  Spirv result(module.begin(), module.begin() + spirv_header_words);
  for_each_instruction(module, [&](uint32_t opcode, Operands old) {
    std::vector<uint32_t> operands(old.begin(), old.end());
    if (!change(static_cast<Op>(opcode), operands)) return;
    result.push_back(opcode | static_cast<uint32_t>((operands.size() + 1) << 16U));
    result.insert(result.end(), operands.begin(), operands.end());
  });
  return result;
}

size_t count_instructions(const Spirv& module, Op op) {
  size_t count = 0;
  for_each_instruction(module, [&](uint32_t opcode, Operands) { count += static_cast<Op>(opcode) == op ? 1 : 0; });
  return count;
}

using Slot = std::pair<uint32_t, uint32_t>;  // A set and a binding.

struct Declarations {
  std::map<uint32_t, std::string> names;
  std::map<uint32_t, std::map<uint32_t, std::string>> member_names;
  std::map<uint32_t, std::map<uint32_t, uint32_t>> member_offsets;
  std::map<uint32_t, Slot> slots;
  std::map<uint32_t, uint32_t> constant_ids;
  std::map<uint32_t, Component> scalars;
  std::map<uint32_t, uint32_t> pointees;
  std::set<uint32_t> blocks;
  UserModule module;
  std::map<Slot, UserBinding> buffers;

  void read(Op op, Operands x) {
    switch (op) {
      case Op::OpName: names[x[0]] = text_in(x.subspan(1)); break;
      case Op::OpMemberName: member_names[x[0]][x[1]] = text_in(x.subspan(2)); break;
      case Op::OpDecorate: read_decoration(x[0], static_cast<Decoration>(x[1]), x.back()); break;
      case Op::OpMemberDecorate:
        if (static_cast<Decoration>(x[2]) == Decoration::Offset) member_offsets[x[0]][x[1]] = x[3];
        break;
      case Op::OpTypeInt: scalars[x[0]] = integer_component(x[1] / 8, x[2] != 0); break;
      case Op::OpTypeFloat: scalars[x[0]] = float_type(x); break;
      case Op::OpTypeVector:
      case Op::OpTypeMatrix:
      case Op::OpTypeArray:
      case Op::OpTypeRuntimeArray:
      case Op::OpTypeStruct:
        if (const auto inner = scalars.find(op == Op::OpTypeStruct ? x.back() : x[1]); inner != scalars.end())
          scalars[x[0]] = inner->second;
        break;
      case Op::OpTypePointer: pointees[x[0]] = x[2]; break;
      case Op::OpSpecConstantTrue:
      case Op::OpSpecConstantFalse:
      case Op::OpSpecConstant:
        if (!constant_ids.contains(x[1])) break;
        module.constants[constant_ids[x[1]]] = {names[x[1]], scalar_of(x[0]),
                                                op == Op::OpSpecConstant ? x[2] : op == Op::OpSpecConstantTrue};
        break;
      case Op::OpVariable: read_variable(x[1], pointees[x[0]], static_cast<StorageClass>(x[2])); break;
      case Op::OpUntypedVariableKHR:
        read_variable(x[1], x.size() > 3 ? x[3] : 0, static_cast<StorageClass>(x[2]));
        break;
      default: break;
    }
  }

  [[nodiscard]] std::optional<Component> scalar_of(uint32_t type) const {
    return scalars.contains(type) ? std::optional(scalars.at(type)) : std::nullopt;
  }

  void read_decoration(uint32_t id, Decoration decoration, uint32_t value) {
    if (decoration == Decoration::DescriptorSet) slots[id].first = value;
    if (decoration == Decoration::Binding) slots[id].second = value;
    if (decoration == Decoration::SpecId) constant_ids[id] = value;
    if (decoration == Decoration::Block || decoration == Decoration::BufferBlock) blocks.insert(id);
  }

  void read_variable(uint32_t id, uint32_t type, StorageClass storage) {
    if (storage == StorageClass::PushConstant) {
      for (const auto& [member, offset] : member_offsets[type]) {
        module.push_constants.push_back(fmt::format("{} at byte {}", member_names[type][member], offset));
        module.last_push_offset = std::max(module.last_push_offset, offset);
      }
    }
    if (!slots.contains(id)) return;
    if (!blocks.contains(type)) {
      throw UsageError(fmt::format("binding {}.{} is no single buffer, which is all that `check` can bind",
                                   slots[id].first, slots[id].second));
    }
    buffers.emplace(slots[id], UserBinding{slots[id].first, slots[id].second,
                                           names[id].empty() ? names[type] : names[id], scalar_of(type)});
  }
};

}  // namespace

Spirv with_one_entry(const Spirv& module, const std::string& wanted) {
  std::map<std::string, uint32_t> entries;
  for_each_instruction(module, [&](uint32_t opcode, Operands operands) {
    if (static_cast<Op>(opcode) != Op::OpEntryPoint) return;
    if (static_cast<spv::ExecutionModel>(operands[0]) != spv::ExecutionModel::GLCompute) return;
    entries[text_in(operands.subspan(2))] = operands[1];
  });
  const auto chosen = wanted.empty() && entries.size() == 1 ? entries.begin() : entries.find(wanted);
  if (chosen == entries.end()) {
    throw UsageError(
        fmt::format("--entry must be one of the shader's compute entry points: {}", std::views::keys(entries)));
  }
  return rewritten(module, [&](Op op, std::vector<uint32_t>& operands) {
    if (op == Op::OpExecutionMode || op == Op::OpExecutionModeId) return operands[0] == chosen->second;
    if (op != Op::OpEntryPoint) return true;
    if (operands[1] != chosen->second || text_in(Operands(operands).subspan(2)) != chosen->first) return false;
    constexpr uint32_t main_in_a_word = 0x6e69616d;
    operands.erase(operands.begin() + 2, operands.begin() + 3 + (std::ssize(chosen->first) / 4));
    operands.insert(operands.begin() + 2, {main_in_a_word, 0});
    return true;
  });
}

size_t count_entry_points(const Spirv& module) { return count_instructions(module, Op::OpEntryPoint); }

bool has_matrices(const Spirv& module) { return count_instructions(module, Op::OpTypeCooperativeMatrixKHR) > 0; }

UserModule user_module_of(const Spirv& module) {
  Declarations declared;
  for_each_instruction(module,
                       [&](uint32_t opcode, Operands operands) { declared.read(static_cast<Op>(opcode), operands); });
  if (declared.buffers.size() > most_users_buffers)
    throw UsageError(
        fmt::format("the shader has {} buffers, and `check` takes {}", declared.buffers.size(), most_users_buffers));
  for (const auto& [slot, buffer] : declared.buffers) declared.module.bindings.push_back(buffer);
  declared.module.spirv = rewritten(module, [&](Op op, std::vector<uint32_t>& operands) {
    const auto decorates = [&](Decoration with) {
      return op == Op::OpDecorate && static_cast<Decoration>(operands[1]) == with;
    };
    if (decorates(Decoration::DescriptorSet)) operands[2] = 0;
    if (decorates(Decoration::Binding)) {
      operands[2] = static_cast<uint32_t>(
          std::distance(declared.buffers.begin(), declared.buffers.find(declared.slots[operands[0]])));
    }
    return true;
  });
  return std::move(declared.module);
}

size_t count_unwritten_reads(const Spirv& module) {
  std::map<uint32_t, uint32_t> variables;  // By each pointer into one.
  std::set<uint32_t> written;
  std::set<uint32_t> values;
  for_each_instruction(module, [&](uint32_t opcode, Operands x) {
    const auto op = static_cast<Op>(opcode);
    if (op == Op::OpVariable && static_cast<StorageClass>(x[2]) == StorageClass::Function && x.size() == 3) {
      variables[x[1]] = x[1];
    } else if (op == Op::OpAccessChain && variables.contains(x[2])) {
      variables[x[1]] = variables[x[2]];
    } else if (op == Op::OpUndef ||
               (op == Op::OpLoad && variables.contains(x[2]) && !written.contains(variables[x[2]]))) {
      values.insert(x[1]);
    } else if (op == Op::OpCooperativeMatrixLoadTensorNV) {
      values.erase(x[3]);  // glslang passes it the matrix that it is about to replace.
    } else if (op == Op::OpStore || op == Op::OpFunctionCall || op == Op::OpCopyMemory || op == Op::OpExtInst) {
      for (const uint32_t id : x) written.insert(variables.contains(id) ? variables[id] : 0);
    }
  });
  return values.size();
}

std::string source_line_at(const Spirv& module, size_t word) {
  std::map<uint32_t, std::string> files;
  std::string place;
  for_each_instruction(module, [&](uint32_t opcode, Operands operands) {
    const auto op = static_cast<Op>(opcode);
    if (static_cast<size_t>(operands.data() - module.data()) > word) return;
    if (op == Op::OpString) files[operands[0]] = text_in(operands.subspan(1));
    if (op == Op::OpLine) place = fmt::format("{}:{}", files[operands[0]], operands[1]);
    if (op == Op::OpNoLine || op == Op::OpFunctionEnd) place.clear();
  });
  return place;
}

}  // namespace coopcheck
