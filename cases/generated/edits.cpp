#include "cases/generated/edits.hpp"

#include <algorithm>
#include <functional>

#include "cases/generated/contents.hpp"

namespace coopcheck::generator {
namespace {

using Edit = std::function<void()>;

// Only the large recipes have a count or a length beyond this, which is worth halving.
constexpr uint32_t fewest_kept = 3;

// Lists edits that point into the program, so only one of them may be applied. Names hold positions in this list, so
// a new edit may be offered only for a construct that no older recipe has.
class Editor {
 public:
  explicit Editor(Program& program) : program_(&program) {
    const Contents used = contents_of(program);
    for (const uint32_t index : used.functions) {
      Function& function = program.functions[index];
      function_ = index;
      block(function.body);
      if (function.result) expression(*function.result);
      if (function.first_is_inout) details_.emplace_back([&] { function.first_is_inout = false; });
      for (size_t i = function.parameters.size(); i-- > 0;) {
        details_.emplace_back([this, index, i] { drop_parameter(index, i); });
      }
    }
    for (const uint32_t index : used.variables) variable(program.variables[index]);
    for (const uint32_t index : used.exchanged_types) length(program.types[index].length_source);
    for (const uint32_t index : used.tiles) tile(program.tiles[index]);
    if (program.specializes_workgroup) details_.emplace_back([&] { program.specializes_workgroup = false; });
    for (const Rewrite rewrite : program.respelling.rewrites)
      sweeps_.emplace_back([&, rewrite] { program.respelling.rewrites.erase(rewrite); });
    sweeps();
  }
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor() = default;

  [[nodiscard]] size_t count() const { return cuts_.size() + sweeps_.size() + details_.size(); }

  void apply(size_t index) const {
    for (const std::vector<Edit>* edits : {&cuts_, &sweeps_, &details_}) {
      if (index < edits->size()) return (*edits)[index]();
      index -= edits->size();
    }
  }

  [[nodiscard]] const std::vector<Scalar*>& scalars() const { return scalars_; }

 private:
  [[nodiscard]] bool is_square(uint32_t type) const {
    return program_->types[type].matrix.rows == program_->types[type].matrix.columns;
  }

  static void replace(Block& statements, size_t first, size_t count, Block with = {}) {
    const auto start = statements.begin() + static_cast<ptrdiff_t>(first);
    statements.insert(statements.erase(start, start + static_cast<ptrdiff_t>(count)), with.begin(), with.end());
  }

  // From the end, since a statement can go only once nothing reads what it wrote.
  void block(Block& statements) {
    for (size_t length = statements.size() / 2; length > 1; length /= 2) {
      for (size_t end = statements.size(); end >= length; end -= length) {
        cuts_.emplace_back([&, length, end] { replace(statements, end - length, length); });
      }
    }
    for (size_t i = statements.size(); i-- > 0;) {
      cuts_.emplace_back([&, i] { replace(statements, i, 1); });
      for (Block& inner : statements[i].blocks) cuts_.emplace_back([&, i] { replace(statements, i, 1, inner); });
      if (statements[i].action == Action::call) {
        cuts_.emplace_back([&, i, caller = function_] { replace(statements, i, 1, inlined(statements[i], caller)); });
      }
      statement(statements[i]);
    }
  }

  // The callee's variables become the caller's, so the result is well formed only if this was its one call.
  Block inlined(const Statement& call, uint32_t caller) {
    const Function& callee = program_->functions[call.function];
    Block statements;
    for (size_t i = 0; i < callee.parameters.size(); ++i) {
      const bool whole = program_->variables[callee.parameters[i]].container != Container::plain;
      statements.push_back({.action = whole ? Action::copy : Action::assign,
                            .target = {callee.parameters[i]},
                            .operands = {call.operands[i]}});
    }
    statements.insert(statements.end(), callee.body.begin(), callee.body.end());
    if (callee.result) statements.push_back({.target = call.target, .operands = {*callee.result}});
    for (Variable& each : program_->variables) {
      if (each.owner == call.function) each.owner = caller;
    }
    return statements;
  }

  void statement(Statement& x) {
    statements_.push_back(&x);
    if (has_target(x.action) && x.action != Action::assign) assignments(x);
    if (x.option != Option::none) details_.emplace_back([&] { x.option = Option::none; });
    if (x.action == Action::choose && x.blocks.size() > 2) details_.emplace_back([&] { x.blocks.pop_back(); });
    if (x.action == Action::per_element && x.operands.size() > 1) details_.emplace_back([&] { x.operands.pop_back(); });
    if (has_access(x.action)) {
      scalar(x.access.offset);
      scalar(x.access.stride);
      if (x.access.layout != Layout::row_major) details_.emplace_back([&] { x.access.layout = Layout::row_major; });
    }
    if (x.transposes && is_square(x.operands[0].type)) details_.emplace_back([&] { x.transposes = false; });
    scalar(x.scalar);
    scalar(x.target.index);
    scalar(x.target.row);
    if (x.guard) {
      details_.emplace_back([&] { x.guard.reset(); });
      scalar(x.guard->lines);
      scalar(x.guard->bytes);
    }
    if (x.action == Action::loop && x.scalar.base > fewest_kept) details_.emplace_back([&] { x.scalar.base /= 2; });
    if (x.action == Action::loop && x.scalar.base > 1) details_.emplace_back([&] { --x.scalar.base; });
    for (Expression& operand : x.operands) expression(operand);
    for (Block& inner : x.blocks) block(inner);
  }

  // A plain assignment in place of another way to write the target.
  void assignments(Statement& x) {
    const uint32_t type = program_->variables[x.target.variable].type;
    const auto assign = [&](Expression value) {
      if (value.op == Operator::alias) value.op = Operator::read;
      x = {.action = Action::assign, .target = x.target, .operands = {std::move(value)}};
    };
    for (const Expression& operand : x.operands) {
      if (operand.type == type) details_.emplace_back([&operand, assign] { assign(operand); });
    }
    details_.emplace_back([type, assign] { assign(filled(type, {1})); });
  }

  void expression(Expression& x) {
    for (const Expression& operand : x.operands) {
      if (operand.type == x.type) details_.emplace_back([&] { x = Expression(operand); });
    }
    if (x.op != Operator::fill && x.op != Operator::alias) details_.emplace_back([&] { x = filled(x.type, {1}); });
    scalar(x.scalar);
    scalar(x.place.index);
    scalar(x.place.row);
    for (Expression& operand : x.operands) expression(operand);
  }

  void scalar(Scalar& x) {
    scalars_.push_back(&x);
    if (x.source != Source::literal) details_.emplace_back([&] { x.source = Source::literal; });
    if (x.per_subgroup != 0) details_.emplace_back([&] { x.per_subgroup = 0; });
    if (x.per_turn != 0) details_.emplace_back([&] { x.per_turn = 0; });
    if (x.per_outer_turn != 0) details_.emplace_back([&] { x.per_outer_turn = 0; });
  }

  void length(Source& source) {
    if (source != Source::literal) details_.emplace_back([&] { source = Source::literal; });
  }

  void tile(Tile& x) {
    length(x.length_source);
    if (x.padding != 0) details_.emplace_back([&] { x.padding = 0; });
    const Component component = program_->types[x.type].matrix.component;
    if (!has_arithmetic(component) || (!x.packed && x.unit == bytes_of(component))) return;
    details_.emplace_back([&x, component] {
      x.packed = false;
      x.unit = bytes_of(component);
    });
  }

  void variable(Variable& x) {
    if (x.container != Container::plain)
      details_.emplace_back([&] { x = {x.type, Container::plain, 1, x.owner, x.initial}; });
    if (x.container > Container::array) details_.emplace_back([&] { x.container = Container::array; });
    if (!x.owner) details_.emplace_back([&] { x.owner = main_function; });
    if (x.initial) details_.emplace_back([&] { x.initial.reset(); });
    length(x.length_source);
    if (x.length > fewest_kept && x.length > x.columns) details_.emplace_back([&] { x.length /= 2; });
    if (x.columns > 1) {
      details_.emplace_back([&] {
        x.length /= 2;
        x.columns /= 2;
      });
    }
  }

  // It becomes a local variable, which has no value: so this is valid only if the function does not read it.
  void drop_parameter(uint32_t callee, size_t position) {
    Function& function = program_->functions[callee];
    function.parameters.erase(function.parameters.begin() + static_cast<ptrdiff_t>(position));
    function.first_is_inout = function.first_is_inout && position != 0;
    for (Statement* x : statements_) {
      if (x->action != Action::call || x->function != callee) continue;
      x->operands.erase(x->operands.begin() + static_cast<ptrdiff_t>(position));
    }
  }

  // Each does the work of many small edits.
  void sweeps() {
    sweeps_.emplace_back([this] {
      program_->subgroups = 1;
      for (Scalar* x : scalars_) x->per_subgroup = 0;
    });
    sweeps_.emplace_back([this] {
      for (Scalar* x : scalars_) x->source = Source::literal;
    });
    sweeps_.emplace_back([this] {
      for (Type& type : program_->types) type.pointee_words = 0;
    });
    sweeps_.emplace_back([this] {
      for (Statement* x : statements_) x->access.layout = Layout::row_major;
    });
  }

  Program* program_;
  uint32_t function_ = main_function;  // The one whose edits are being listed.
  std::vector<Statement*> statements_;
  std::vector<Scalar*> scalars_;
  std::vector<Edit> cuts_;
  std::vector<Edit> sweeps_;
  std::vector<Edit> details_;
};

}  // namespace

size_t edit_count(Program program) { return Editor(program).count(); }

Program with_source_replaced(Program program, Source from, Source to) {
  const Editor editor(program);
  for (Scalar* scalar : editor.scalars()) {
    if (scalar->source == from) scalar->source = to;
  }
  return program;
}

Program edited(Program program, size_t index) {
  Editor(program).apply(index);
  return program;
}

}  // namespace coopcheck::generator
