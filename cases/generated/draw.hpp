#pragma once

#include <functional>

#include "cases/generated/program.hpp"
#include "framework/model/device/capabilities.hpp"
#include "framework/model/device/random.hpp"

namespace coopcheck::generator {

template <class T>
T pick(Random& random, const std::vector<T>& choices) {
  return choices[random.below(choices.size())];
}

// In multiples of `unit`.
Scalar times(Scalar x, uint32_t unit);
// A literal, or more often an expression on specialization constants.
Source length_source(Random& random);

// Where a statement is to stand.
struct Context {
  uint32_t function = main_function;
  uint32_t depth = 0;
  bool in_loop = false;
  bool in_switch = false;
};

// Draws well-typed statements for a program whose types, variables and functions are settled. Whether a statement is
// also defined, and keeps its values in bounds, is for `evaluate` to say.
class Drawer {
 public:
  // Each program draws on only some of the sources and operators, so that rare mixtures get their turn.
  Drawer(const Program& program, const Capabilities& device, Random& random);

  // Nothing if the context or the variables do not allow it. Any blocks are empty.
  std::optional<Statement> statement(Action action, const Context& context);
  // An assignment of a multiply-add of the first entry.
  std::optional<Statement> multiply(const Context& context);
  Statement load(const Place& target, const Context& context);
  Statement store(Expression value, const Context& context);
  Expression expression(uint32_t type, const Context& context, uint32_t depth);

  Scalar fixed(uint32_t value);
  Scalar below(const Context& context, uint32_t count);
  Access access(uint32_t type, const Context& context);

  // These need the program's tiles. Each gives a few statements with their barriers, or none.
  Block staged_load(const Place& target, const Context& context);
  Block staged_load(const Context& context);
  Block staged_store(const Context& context);
  // A loop over K with the first entry, as a kernel has it: plain, prefetching or double-buffered.
  Block staged_product(const Context& context);

 private:
  struct Route;

  [[nodiscard]] const MatrixType& matrix(uint32_t type) const { return program_->types[type].matrix; }
  [[nodiscard]] uint32_t type_at(const Place& place) const { return program_->variables[place.variable].type; }
  template <class Test>
  std::optional<uint32_t> type_where(Test test);
  std::optional<Place> place_where(const Context& context, const std::function<bool(const Variable&)>& test);
  std::optional<Place> place_like(const Context& context, uint32_t variable);

  // From `low` to `high`, plus up to `step` for each subgroup and each turn.
  Scalar varying(const Context& context, uint32_t low, uint32_t high, uint32_t step = 1);
  Access access(uint32_t type, const Context& context, Layout layout);
  // Often makes a tensor access of a load or a store.
  void consider_tensor(Statement& x, uint32_t type);
  // Moves the access to room in the output that no other has.
  void place_in_output(Access& x, uint32_t type, const Context& context);

  Route route(uint32_t type, bool by_workgroup);
  Statement step(Action action, const Route& route, const Context& context, uint32_t turns_ahead = 0);
  Statement step_in(Layout layout, Action action, const Route& route, const Context& context, uint32_t turns_ahead);
  Statement barrier(bool needs_workgroup);

  std::optional<Expression> mul_add(uint32_t index, uint32_t type, const Context& context, uint32_t depth);
  std::optional<Expression> conversion(uint32_t type, const Context& context, uint32_t depth);
  // Each completes a statement that has its action and its target, or returns false.
  bool complete_exchange(Statement& x, const Context& context);
  bool complete_reduce(Statement& x, const Context& context);
  bool complete_transpose(Statement& x, const Context& context);
  bool complete_call(Statement& x, const Context& context);
  bool complete_write(Statement& x, const Context& context);
  bool complete_control(Statement& x, const Context& context);

  const Program* program_;
  FeatureSet features_;
  bool has_tensors_;
  Random* random_;
  std::vector<Source> sources_{Source::literal};
  std::vector<Operator> operators_{Operator::read, Operator::add, Operator::mul_add, Operator::mul_add};
  uint32_t output_end_;
};

// Gives each type two tiles: one that each subgroup fills for itself, and then one that the workgroup fills.
void declare_tiles(Program& program, Random& random);

}  // namespace coopcheck::generator
