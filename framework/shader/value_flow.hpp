#pragma once

#include "framework/shader/parsed_module.hpp"

namespace coopcheck::parsed {

// Follows values back through variables, aggregates, copies, phis and calls. A variable holds all that is ever stored
// in any part of it, wherever that happens.
class ValueFlow {
 public:
  explicit ValueFlow(const Module& module);

  // The instructions that may have made the value. One that writes a component counts as making a matrix.
  [[nodiscard]] std::vector<const Instruction*> makers(uint32_t id) const;
  // Whether it only moves values between the places that are followed.
  [[nodiscard]] bool passes_on(const Instruction& x) const;

  // The matrix type that it reads a component of, or writes one of; or 0.
  [[nodiscard]] uint32_t reads_component(const Instruction& x) const;
  [[nodiscard]] uint32_t writes_component(const Instruction& x) const;

 private:
  [[nodiscard]] uint32_t root_of(uint32_t pointer) const;
  [[nodiscard]] bool is_local(uint32_t pointer) const;
  void link(const Instruction& x, uint32_t function);
  void link_call(const Instruction& call);

  const Module* module_;
  // What goes into each value or variable, and into each function's result.
  std::unordered_map<uint32_t, std::vector<const Instruction*>> sources_;
};

}  // namespace coopcheck::parsed
