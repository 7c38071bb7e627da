#pragma once

#include <span>

#include "cases/generated/program.hpp"
#include "framework/model/device/capabilities.hpp"

// The table of all that makes or takes a matrix, and the programs that pair its rows.
namespace coopcheck::generator {

struct Operation {
  std::string_view name;
  Action action = Action::assign;
  Operator op = Operator::read;  // Of its operand. With `read`, that is the matrix that it takes.
  Option option = Option::none;
  Scalar scalar;
  // Whether it makes the second type of the first. Null if they are the same.
  bool (*joins)(const MatrixType&, const MatrixType&) = nullptr;
  FeatureSet needs;
  std::optional<Rewrite> rewrite;  // Gives its result the opcode that it is named for.
  bool is_common = false;          // In kernels. The quick tier has a case for each such row.
  bool on_software = false;        // Likewise in the far smaller quick tier of a software device, but only as a maker.

  [[nodiscard]] bool makes() const { return action != Action::store; }
  [[nodiscard]] bool takes() const { return op != Operator::fill && (action != Action::load || is_tensor(option)); }
};

std::span<const Operation> all_operations();

// Each of `makers` makes each of the first entry's types that it can, and each of `takers` takes them all. A second
// entry gives conversions their other type. A pair whose result could not be judged is left out.
Program paired(const Capabilities& device, const std::vector<Entry>& entries, const std::vector<Operation>& makers,
               const std::vector<Operation>& takers);
// False if no pair was left.
bool stores_anything(const Program& program);

}  // namespace coopcheck::generator
