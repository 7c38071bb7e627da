#include "cases/generated/contents.hpp"

#include <algorithm>
#include <array>

#include "cases/generated/memory.hpp"

namespace coopcheck::generator {
namespace {

// Each is in the order of its enumeration.
using Words = std::string_view;
constexpr std::array<Words, 8> source_words{"",
                                            "specialization constant",
                                            "push constant",
                                            "uniform buffer",
                                            "storage buffer",
                                            "constant select",
                                            "constant arithmetic",
                                            "constant comparison"};
constexpr std::array<Words, 5> container_words{"", "array", "array in a struct", "array of structs", "array of arrays"};
constexpr std::array<Words, 11> operator_words{"",       "",       "",      "add",          "subtract",  "multiply",
                                               "divide", "negate", "scale", "multiply-add", "conversion"};
constexpr std::array<Words, 24> action_words{"",
                                             "",
                                             "",
                                             "swap",
                                             "aggregate copy",
                                             "shared memory",
                                             "component access",
                                             "reduction",
                                             "transpose",
                                             "per-element operation",
                                             "call",
                                             "if",
                                             "switch",
                                             "loop",
                                             "break",
                                             "continue",
                                             "early return",
                                             "",
                                             "",
                                             "staged load",
                                             "staged load",
                                             "prefetch",
                                             "staged store",
                                             ""};
constexpr std::array<Words, 17> option_words{"",
                                             "unroll",
                                             "dont_unroll",
                                             "do-while",
                                             "fall-through",
                                             "",
                                             "workgroup barrier",
                                             "",
                                             "indexed lines",
                                             "workgroup barrier",
                                             "literal component index",
                                             "matrix made of components",
                                             "matrix made of literal components",
                                             "components in vectors",
                                             "components in shared memory",
                                             "tensor",
                                             "decoder"};
constexpr std::array<Words, all_rewrites.size()> rewrite_words{"null constants",
                                                               "specialized operands",
                                                               "undefined start",
                                                               "detours",
                                                               "composite instructions",
                                                               "nesting",
                                                               "inlining",
                                                               "SSA form",
                                                               "SPIR-V 1.3"};

// A word for each invocation of the largest workgroup.
constexpr uint32_t spill_bytes = 4 * 1024;

// Beyond so many, the number of matrices in a variable, or of multiplies, is a construct of its own.
constexpr uint32_t few = 4;

struct Surroundings {
  uint32_t function = main_function;
  uint32_t copies = 1;
  bool in_loop = false;
  bool in_switch = false;
};

class Walker {
 public:
  explicit Walker(const Program& program) : program_(&program) {}

  Contents run() && {
    function({});
    for (const uint32_t type : found_.exchanged_types) {
      found_.shared_bytes += program_->subgroups * room_for(program_->types[type].matrix);
      length(program_->types[type].length_source, "specialized shared length");
    }
    for (const uint32_t index : found_.tiles) tile(program_->tiles[index]);
    if (program_->subgroups > 1) note("several subgroups");
    if (found_.multiplies > few) note("many multiplies");
    if (program_->specializes_workgroup) {
      note("specialized workgroup size");
      found_.features.add(Feature::maintenance4);
    }
    if (program_->flexible) found_.features.add(Feature::nv2_flexible_dimensions), note("flexible dimensions");
    if (program_->scope() == Scope::workgroup)
      found_.features.add(Feature::nv2_workgroup_scope), note("workgroup scope");
    for (const Rewrite rewrite : program_->respelling.rewrites) note(rewrite_words.at(static_cast<size_t>(rewrite)));
    found_.shared_bytes += static_cast<uint32_t>(spilled_.size()) * spill_bytes;
    return std::move(found_);
  }

 private:
  void note(Words construct) {
    if (!construct.empty()) found_.constructs.insert(construct);
  }
  void require(bool holds) { found_.well_formed = found_.well_formed && holds; }

  void scalar(const Scalar& x, const Surroundings& context) {
    note(words_for(x.source));
    if (x.per_subgroup != 0) note("subgroup ID");
    if ((x.per_turn != 0 || x.per_outer_turn != 0) && context.in_loop) note("loop counter");
  }

  void length(Source source, Words construct) {
    if (source != Source::literal) note(construct);
    note(words_for(source));
  }

  void tile(const Tile& x) {
    found_.types.insert(x.type);
    found_.shared_bytes += x.slots * slot_bytes(*program_, x);
    note("shared memory");
    length(x.length_source, "specialized shared length");
    if (x.unit > bytes_of(program_->types[x.type].matrix.component) || x.packed) {
      note(x.packed ? "packed copy" : "vector copy");
    }
  }

  void staging(const Statement& x, const Surroundings& context) {
    found_.tiles.insert(x.tile);
    if (x.access.layout == Layout::column_major) note("column-major");
    if (x.scalar.per_turn != 0 && context.in_loop) note("double buffering");
    if (!x.guard) return;
    note("guard");
    scalar(x.guard->lines, context);
    scalar(x.guard->bytes, context);
  }

  void variable(uint32_t index, const Surroundings& context) {
    const Variable& declared = program_->variables[index];
    require(declared.owner.value_or(context.function) == context.function);
    found_.variables.insert(index);
    found_.types.insert(declared.type);
    note(container_words.at(static_cast<size_t>(declared.container)));
    if (!declared.owner) note("global");
    if (declared.initial) note("initializer");
    if (declared.length > few) note("large array");
    length(declared.length_source, "specialized array length");
  }

  void place(const Place& x, const Surroundings& context) {
    variable(x.variable, context);
    const Variable& declared = program_->variables[x.variable];
    if (declared.container == Container::plain) return;
    scalar(x.index, context);
    // Even where it never runs, a constant index must be in range.
    require(x.index.base < (declared.container == Container::grid ? declared.columns : declared.length));
    if (declared.container == Container::grid) scalar(x.row, context);
  }

  void require_same_container(uint32_t one, uint32_t other) {
    require(program_->variables[one].container == program_->variables[other].container);
    require(!is_derived(program_->variables[one].length_source) &&
            !is_derived(program_->variables[other].length_source));
  }

  void expression(const Expression& x, const Surroundings& context) {
    found_.types.insert(x.type);
    note(operator_words.at(static_cast<size_t>(x.op)));
    scalar(x.scalar, context);
    if (x.op == Operator::read || x.op == Operator::alias) place(x.place, context);
    if (x.op == Operator::mul_add) found_.multiplies += context.copies;
    if (x.op == Operator::convert &&
        program_->types[x.type].matrix.use != program_->types[x.operands[0].type].matrix.use) {
      note("change of use");
      found_.features.add(Feature::nv2_conversions);
    }
    for (const Expression& operand : x.operands) expression(operand, context);
  }

  void access(const Statement& x, const Surroundings& context) {
    scalar(x.access.offset, context);
    scalar(x.access.stride, context);
    if (has_tile(x.action)) return;
    const uint32_t type = x.action == Action::load ? program_->variables[x.target.variable].type : x.operands[0].type;
    if (x.access.layout == Layout::column_major || x.transposes) note("column-major");
    if (program_->types[type].pointee_words != 0) note("reinterpreted array");
    if (x.action == Action::exchange) found_.exchanged_types.insert(type);
    require(is_tensor(x.option) ? suits_tensors(program_->types[type], x.access.layout) : !x.guard);
    if (x.guard) note("clamped tensor");
    if (is_tensor(x.option)) found_.features.add(Feature::nv2_tensor_addressing);
    if (x.option == Option::decoded) found_.features.add({Feature::nv2_block_loads, Feature::buffer_device_address});
  }

  void call(const Statement& x, const Surroundings& context) {
    const Function& callee = program_->functions[x.function];
    for (size_t i = 0; i < x.operands.size(); ++i) {
      const uint32_t parameter = callee.parameters[i];
      if (program_->variables[parameter].container != Container::plain)
        require_same_container(parameter, x.operands[i].place.variable);
    }
    if (callee.first_is_inout) note("inout");
    function({x.function, context.copies});
  }

  void statement(const Statement& x, Surroundings context) {
    ++found_.statements;
    note(action_words.at(static_cast<size_t>(x.action)));
    note(option_words.at(static_cast<size_t>(x.option)));
    scalar(x.scalar, context);
    if (has_target(x.action)) place(x.target, context);
    if (has_access(x.action)) access(x, context);
    if (has_tile(x.action)) staging(x, context);
    if (x.option == Option::through_shared) spilled_.insert(program_->types[x.operands[0].type].matrix.component);
    for (const Expression& operand : x.operands) expression(operand, context);
    switch (x.action) {
      case Action::copy: require_same_container(x.target.variable, x.operands[0].place.variable); break;
      case Action::reduce: found_.features.add(Feature::nv2_reductions); break;
      case Action::transpose: found_.features.add(Feature::nv2_conversions); break;
      case Action::per_element: found_.features.add(Feature::nv2_per_element_operations); break;
      case Action::call: call(x, context); break;
      case Action::choose: context.in_switch = true; break;
      case Action::leave: require(context.in_loop || context.in_switch); break;
      case Action::skip: require(context.in_loop); break;
      case Action::finish: {
        const std::optional<Expression>& result = program_->functions[context.function].result;
        require(result ? !x.operands.empty() && x.operands[0].type == result->type : x.operands.empty());
        break;
      }
      case Action::loop:
        context.in_loop = true;
        if (is_constant(x.scalar.source)) context.copies *= std::max(x.scalar.base, 1U);
        break;
      default: break;
    }
    for (const Block& block : x.blocks) {
      for (const Statement& inner : block) statement(inner, context);
    }
  }

  void function(const Surroundings& context) {
    const Function& x = program_->functions[context.function];
    found_.functions.insert(context.function);
    for (const uint32_t parameter : x.parameters) variable(parameter, context);
    for (const Statement& each : x.body) statement(each, context);
    if (x.result) expression(*x.result, context);
  }

  const Program* program_;
  Contents found_;
  std::set<Component> spilled_;
};

}  // namespace

std::string_view words_for(Source source) { return source_words.at(static_cast<size_t>(source)); }

bool Contents::uses_nv2() const {
  using enum Feature;
  return features.without({nv2_flexible_dimensions, nv2_workgroup_scope, nv2_conversions, nv2_reductions,
                           nv2_per_element_operations, nv2_tensor_addressing}) != features;
}

Contents contents_of(const Program& program) { return Walker(program).run(); }

}  // namespace coopcheck::generator
