#pragma once

#include "framework/shader/parsed_module.hpp"

namespace coopcheck::parsed {

// Makes a new module from an old one: the same declarations and more, and whatever code is emitted.
class Builder {
 public:
  explicit Builder(const Spirv& words);

  [[nodiscard]] const Module& old() const { return old_; }
  // The instructions of all functions.
  [[nodiscard]] std::span<const Instruction> old_code() const {
    return std::span(old_.code()).subspan(first_function_);
  }

  uint32_t new_id() { return header_[3]++; }
  // A type or a constant, which is added unless it is there.
  uint32_t declare(Op op, uint32_t type, const Ids& operands);
  // One that is added in any event.
  uint32_t declare_new(Op op, uint32_t type, const Ids& operands);
  uint32_t word_type() { return declare(Op::OpTypeInt, 0, {32, 0}); }
  uint32_t bool_type() { return declare(Op::OpTypeBool, 0, {}); }
  uint32_t word(uint32_t value) { return declare(Op::OpConstant, word_type(), {value}); }
  uint32_t local_pointer_type(uint32_t pointee);
  // In the function that is being emitted.
  uint32_t local_variable(uint32_t type);

  void emit(Instruction x);
  void emit(Op op, const Ids& operands) { emit({op, 0, 0, operands}); }
  uint32_t value(Op op, uint32_t type, const Ids& operands);
  uint32_t extended(uint32_t number, uint32_t type, Ids operands);  // Of GLSL.std.450.
  // A word that is 0, as no compiler can know. It is the workgroup's z, so a dispatch must have only one layer.
  uint32_t hidden_zero();

  Spirv finish() &&;

 private:
  uint32_t workgroup_id();

  Module old_;
  Spirv header_;
  size_t first_function_ = 0;
  std::vector<Instruction> declarations_;
  std::vector<Instruction> code_;
  std::unordered_map<uint32_t, uint32_t> last_parts_;  // Of the old blocks, which may have been split.
  uint32_t old_block_ = 0;
};

}  // namespace coopcheck::parsed
