#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <glslang/SPIRV/spirv.hpp11>
#include <optional>
#include <unordered_map>

#include "framework/shader/spirv_tools.hpp"

// A module as a list of instructions, for code that follows its values or changes it.
namespace coopcheck::parsed {

using spv::Op;
using Ids = std::vector<uint32_t>;

struct Instruction {
  Op op{};
  uint32_t type = 0;  // 0 where it has none, as for `id`.
  uint32_t id = 0;
  Ids operands;
  std::vector<size_t> inputs;  // The positions of the operands that are ids.

  uint32_t operator[](size_t position) const { return operands.at(position); }
};

inline bool is_chain(Op op) { return op >= Op::OpAccessChain && op <= Op::OpPtrAccessChain; }

// Where a matrix load or store has its layout. The stride follows, and the pointer is first.
std::optional<size_t> layout_position(const Instruction& x);

// An access chain that ends at one component of a matrix.
struct ComponentPointer {
  uint32_t matrix_type = 0;
  uint32_t index = 0;
};

// A question about an id that the module does not define throws std::out_of_range.
class Module {
 public:
  // Throws SuiteError unless the words are SPIR-V. They need not be valid.
  explicit Module(const Spirv& words);

  [[nodiscard]] const std::vector<Instruction>& code() const { return code_; }
  [[nodiscard]] bool defines(uint32_t id) const { return positions_.contains(id); }
  [[nodiscard]] const Instruction& definition(uint32_t id) const { return code_[positions_.at(id)]; }
  [[nodiscard]] const Instruction& type_of(uint32_t id) const { return definition(definition(id).type); }
  [[nodiscard]] spv::StorageClass storage_of(uint32_t pointer) const;
  // Of a scalar constant that cannot be specialized: its low word.
  [[nodiscard]] std::optional<uint32_t> literal(uint32_t id) const;

  [[nodiscard]] bool is_matrix(uint32_t type) const;
  [[nodiscard]] bool holds_matrix(uint32_t type) const;
  // Whether it makes or takes a matrix, and does more than pass it on or reach into it.
  [[nodiscard]] bool is_matrix_operation(const Instruction& x) const;
  // The matrix type that the last of these indices goes into, or 0.
  [[nodiscard]] uint32_t indexed_matrix(uint32_t type, const Ids& indices) const;
  [[nodiscard]] std::optional<ComponentPointer> component_at(uint32_t pointer) const;

 private:
  std::vector<Instruction> code_;
  std::unordered_map<uint32_t, size_t> positions_;
};

}  // namespace coopcheck::parsed
