#pragma once

#include "cases/generated/program.hpp"
#include "framework/model/device/capabilities.hpp"
#include "framework/model/device/random.hpp"

namespace coopcheck::generator {

template <class T>
T pick(Random& random, const std::vector<T>& choices) {
  return choices[random.below(choices.size())];
}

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

 private:
  [[nodiscard]] const MatrixType& matrix(uint32_t type) const { return program_->types[type].matrix; }
  [[nodiscard]] uint32_t type_at(const Place& place) const { return program_->variables[place.variable].type; }
  template <class Test>
  std::optional<uint32_t> type_where(Test test);
  template <class Test>
  std::optional<Place> place_where(const Context& context, Test test);
  std::optional<Place> place_like(const Context& context, uint32_t variable);

  Scalar fixed(uint32_t value);
  // From `low` to `high`, plus up to `step` for each subgroup and each turn.
  Scalar varying(const Context& context, uint32_t low, uint32_t high, uint32_t step = 1);
  Scalar below(const Context& context, uint32_t count);
  Access access(uint32_t type, const Context& context);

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
  Random* random_;
  std::vector<Source> sources_{Source::literal};
  std::vector<Operator> operators_{Operator::read, Operator::add, Operator::mul_add, Operator::mul_add};
  uint32_t output_end_;
};

}  // namespace coopcheck::generator
