#include "cases/generated/draw.hpp"

#include "cases/generated/memory.hpp"
#include "cases/support/pipelines.hpp"
#include "cases/support/placement.hpp"

namespace coopcheck::generator {
namespace {

// No loop has more turns than this where it stores, and no workgroup has more subgroups.
constexpr uint32_t most_turns = 4;

bool same_shape(const MatrixType& x, const MatrixType& y) { return x.rows == y.rows && x.columns == y.columns; }
bool turned_shape(const MatrixType& x, const MatrixType& y) { return x.rows == y.columns && x.columns == y.rows; }

bool reduces_to(const MatrixType& from, const MatrixType& to, Reduction reduction) {
  if (from.use != Use::accumulator || from.component != to.component) return false;
  switch (reduction) {
    case Reduction::row: return from.rows == to.rows;
    case Reduction::column: return from.columns == to.columns;
    case Reduction::whole: return true;
    default: return from.rows == 2 * to.rows && from.columns == 2 * to.columns;
  }
}

Expression alias_of(uint32_t type, const Place& place) { return {.op = Operator::alias, .type = type, .place = place}; }

}  // namespace

Scalar times(Scalar x, uint32_t unit) {
  x.base *= unit;
  x.per_subgroup *= unit;
  x.per_turn *= unit;
  x.per_outer_turn *= unit;
  return x;
}

Source length_source(Random& random) {
  return pick(random, std::vector{Source::literal, Source::selected, Source::calculated, Source::compared});
}

Drawer::Drawer(const Program& program, const Capabilities& device, Random& random)
    : program_(&program),
      features_(device.features),
      has_tensors_(is_respelled(program.recipe.kind) && device.has(Feature::nv2_tensor_addressing) &&
                   allows_nv2_modules(device)),
      random_(&random),
      output_end_(first_output_offset) {
  using enum Source;
  for (const Source source : {specialization, push_constant, uniform_buffer, storage_buffer}) {
    if (random.coin()) sources_.push_back(source);
  }
  using enum Operator;
  for (const Operator op : {fill, subtract, multiply, divide, negate, scale, convert, convert}) {
    if (random.coin()) operators_.push_back(op);
  }
  const Kind kind = program.recipe.kind;
  if (kind == Kind::shaped || (is_large(kind) && random.coin()))
    sources_.insert(sources_.end(), {selected, calculated, compared});
  if (kind != Kind::staged) return;
  // A kernel takes its sizes from outside, and some take them all from one block.
  const Source outside = pick(random, std::vector{push_constant, uniform_buffer, storage_buffer});
  if (random.coin()) sources_.clear();
  sources_.push_back(outside);
}

template <class Test>
std::optional<uint32_t> Drawer::type_where(Test test) {
  std::vector<uint32_t> fitting;
  for (uint32_t type = 0; type < program_->types.size(); ++type) {
    if (test(matrix(type))) fitting.push_back(type);
  }
  return fitting.empty() ? std::nullopt : std::optional(pick(*random_, fitting));
}

std::optional<Place> Drawer::place_where(const Context& context, const std::function<bool(const Variable&)>& test) {
  std::vector<uint32_t> fitting;
  for (uint32_t index = 0; index < program_->variables.size(); ++index) {
    const Variable& variable = program_->variables[index];
    if (variable.owner.value_or(context.function) == context.function && test(variable)) fitting.push_back(index);
  }
  if (fitting.empty()) return std::nullopt;
  const uint32_t chosen = pick(*random_, fitting);
  const uint32_t length = program_->variables[chosen].length;
  return Place{chosen, length > 1 ? below(context, length) : Scalar{}};
}

// In a variable that can be assigned to or from `variable`: any matrix of its type if that is a plain one.
std::optional<Place> Drawer::place_like(const Context& context, uint32_t variable) {
  const Variable& model = program_->variables[variable];
  return place_where(context, [&](const Variable& other) {
    const bool same_container = other.container == model.container && other.length == model.length;
    return &other != &model && other.type == model.type && (model.container == Container::plain || same_container);
  });
}

Scalar Drawer::fixed(uint32_t value) { return {value, pick(*random_, sources_)}; }

Scalar Drawer::varying(const Context& context, uint32_t low, uint32_t high, uint32_t step) {
  Scalar x = fixed(low + random_->below(high - low + 1));
  if (program_->subgroups > 1 && random_->below(3) == 0) x.per_subgroup = 1 + random_->below(step);
  if (context.in_loop && random_->coin()) x.per_turn = 1 + random_->below(step);
  return x;
}

Scalar Drawer::below(const Context& context, uint32_t count) {
  Scalar x = varying(context, 0, count - 1);
  if (x.per_subgroup != 0 || x.per_turn != 0) x.modulus = count;
  return x;
}

Access Drawer::access(uint32_t type, const Context& context) {
  return access(type, context, random_->coin() ? Layout::row_major : Layout::column_major);
}

// It stays within the type's room.
Access Drawer::access(uint32_t type, const Context& context, Layout layout) {
  const uint32_t unit = granule(program_->types[type], layout);
  const auto line = static_cast<uint32_t>(ceil_divide(line_bytes(matrix(type), layout), unit));
  const Scalar offset = varying(context, 0, 7, 2);
  Scalar stride = random_->coin() ? fixed(line) : varying(context, line, line + 2);
  if (stride.per_subgroup != 0) stride.per_turn = 0;
  return {layout, times(offset, unit), times(stride, unit)};
}

void Drawer::consider_tensor(Statement& x, uint32_t type) {
  const Layout layout = x.access.layout;
  if (!has_tensors_ || x.access.stride.base == 0 || !suits_tensors(program_->types[type], layout)) return;
  // A respelled program without tensors can have an older version.
  if (random_->below(program_->flexible ? 2 : 6) != 0) return;
  const bool decodes = x.action == Action::load && has_arithmetic(matrix(type).component) &&
                       features_.has_all({Feature::nv2_block_loads, Feature::buffer_device_address});
  x.option = decodes && random_->coin() ? Option::decoded : Option::tensor;
  if (random_->below(3) != 0) return;
  const Scalar lines = fixed(1 + random_->below(line_count(matrix(type), layout)));
  x.guard = {lines, fixed(4 + (4 * random_->below(line_bytes(matrix(type), layout) / 4)))};
}

Statement Drawer::load(const Place& target, const Context& context) {
  Statement x{.action = Action::load, .target = target, .access = access(type_at(target), context)};
  x.access.offset.base += input_offset(*program_, type_at(target));
  if (random_->below(16) == 0) x.access.stride = fixed(0);
  consider_tensor(x, type_at(target));
  return x;
}

void Drawer::place_in_output(Access& x, uint32_t type, const Context& context) {
  const uint32_t room = room_for(matrix(type));
  Scalar& offset = x.offset;
  offset.base += output_end_;
  offset.per_subgroup = program_->subgroups > 1 ? room : 0;
  offset.per_turn = context.in_loop ? room * program_->subgroups : 0;
  output_end_ += room * program_->subgroups * (context.in_loop ? most_turns : 1);
}

Statement Drawer::store(Expression value, const Context& context) {
  Statement x{.action = Action::store, .access = access(value.type, context)};
  place_in_output(x.access, value.type, context);
  consider_tensor(x, value.type);
  x.operands.push_back(std::move(value));
  return x;
}

std::optional<Expression> Drawer::mul_add(uint32_t index, uint32_t type, const Context& context, uint32_t depth) {
  const Entry& entry = program_->entries[index];
  if (entry.result_type() != matrix(type)) return std::nullopt;
  Expression x{.op = Operator::mul_add, .type = type, .entry = index};
  for (const MatrixType& wanted : {entry.a_type(), entry.b_type(), entry.c_type()}) {
    const std::optional<uint32_t> operand = type_where([&](const MatrixType& other) { return other == wanted; });
    if (!operand) return std::nullopt;
    x.operands.push_back(expression(*operand, context, random_->below(depth)));
  }
  return x;
}

std::optional<Statement> Drawer::multiply(const Context& context) {
  const MatrixType result = program_->entries[0].result_type();
  const auto target = place_where(context, [&](const Variable& each) { return matrix(each.type) == result; });
  if (!target) return std::nullopt;
  const std::optional<Expression> value = mul_add(0, type_at(*target), context, 1 + random_->below(2));
  if (!value) return std::nullopt;
  return Statement{.target = *target, .operands = {*value}};
}

std::optional<Expression> Drawer::conversion(uint32_t type, const Context& context, uint32_t depth) {
  const MatrixType& to = matrix(type);
  const std::optional<uint32_t> source = type_where([&](const MatrixType& from) {
    if (from == to || !same_shape(from, to)) return false;
    if (from.use == to.use) return true;
    // The changes of use for which a GLSL constructor is one instruction.
    const bool direct = from.component == to.component || (from.component == Component::f32 && is_float(to.component));
    return features_.has(Feature::nv2_conversions) && from.use == Use::accumulator && direct;
  });
  if (!source) return std::nullopt;
  return Expression{.op = Operator::convert, .type = type, .operands = {expression(*source, context, depth - 1)}};
}

Expression Drawer::expression(uint32_t type, const Context& context, uint32_t depth) {
  const Component component = matrix(type).component;
  const Operator op = depth == 0 ? Operator::read : pick(*random_, operators_);
  std::optional<Expression> x;
  if (op == Operator::mul_add) {
    x = mul_add(random_->below(program_->entries.size()), type, context, depth);
  } else if (op == Operator::convert) {
    x = conversion(type, context, depth);
  } else if (op >= Operator::add && has_arithmetic(component) &&
             (op != Operator::divide || is_integer(component) || is_respelled(program_->recipe.kind))) {
    x = {.op = op, .type = type, .operands = {expression(type, context, depth - 1)}};
    if (op <= Operator::multiply) x->operands.push_back(expression(type, context, random_->below(depth)));
    if (op == Operator::divide || op == Operator::scale) x->scalar = varying(context, 1, 3);
    if (op == Operator::divide && is_float(component)) x->scalar = fixed(1);
  }
  if (x) return std::move(*x);
  const std::optional<Place> place = place_where(context, [&](const Variable& each) { return each.type == type; });
  if (!place || op == Operator::fill || random_->below(12) == 0) return filled(type, varying(context, 0, 3));
  return {.op = Operator::read, .type = type, .place = *place};
}

bool Drawer::complete_exchange(Statement& x, const Context& context) {
  const MatrixType& to = matrix(type_at(x.target));
  x.transposes = random_->coin();
  const std::optional<uint32_t> source = type_where([&](const MatrixType& from) {
    return from.component == to.component && (x.transposes ? turned_shape(from, to) : same_shape(from, to));
  });
  if (!source) return false;
  if (program_->subgroups > 1 && random_->coin()) x.option = Option::from_next;
  x.access = access(*source, context);
  x.operands.push_back(expression(*source, context, random_->below(2)));
  return true;
}

bool Drawer::complete_reduce(Statement& x, const Context& context) {
  const MatrixType& to = matrix(type_at(x.target));
  const bool reducible = to.use == Use::accumulator && is_float(to.component) && has_arithmetic(to.component);
  if (!features_.has(Feature::nv2_reductions) || !reducible) return false;
  x.reduction = static_cast<Reduction>(1 + random_->below(4));
  if (random_->coin()) x.option = Option::maximum;
  const auto source = type_where([&](const MatrixType& from) { return reduces_to(from, to, x.reduction); });
  if (source) x.operands.push_back(expression(*source, context, random_->below(2)));
  return source.has_value();
}

bool Drawer::complete_transpose(Statement& x, const Context& context) {
  const MatrixType& to = matrix(type_at(x.target));
  if (!features_.has(Feature::nv2_conversions) || to.use != Use::b) return false;
  const std::optional<uint32_t> source = type_where([&](const MatrixType& from) {
    return from.use == Use::accumulator && from.component == to.component && turned_shape(from, to);
  });
  if (source) x.operands.push_back(expression(*source, context, random_->below(2)));
  return source.has_value();
}

bool Drawer::complete_call(Statement& x, const Context& context) {
  x.function = random_->below(program_->functions.size());
  const Function& callee = program_->functions[x.function];
  if (x.function <= context.function || !callee.result) return false;
  const auto target = place_where(context, [&](const Variable& each) { return each.type == callee.result->type; });
  if (!target) return false;
  x.target = *target;
  for (const uint32_t parameter : callee.parameters) {
    const Variable& declared = program_->variables[parameter];
    if (declared.container == Container::plain && !(callee.first_is_inout && x.operands.empty())) {
      x.operands.push_back(expression(declared.type, context, random_->below(2)));
      continue;
    }
    const std::optional<Place> argument = place_like(context, parameter);
    if (!argument) return false;
    x.operands.push_back(alias_of(declared.type, *argument));
  }
  return true;
}

bool Drawer::complete_write(Statement& x, const Context& context) {
  const uint32_t type = type_at(x.target);
  const bool computes = has_arithmetic(matrix(type).component);
  switch (x.action) {
    case Action::exchange: return complete_exchange(x, context);
    case Action::reduce: return complete_reduce(x, context);
    case Action::transpose: return complete_transpose(x, context);
    case Action::call: return complete_call(x, context);
    case Action::swap:
    case Action::copy: {
      const bool aggregate = program_->variables[x.target.variable].container != Container::plain;
      const std::optional<Place> other =
          x.action == Action::copy ? place_like(context, x.target.variable)
                                   : place_where(context, [&](const Variable& each) { return each.type == type; });
      if (other) x.operands.push_back(alias_of(type, *other));
      return other && (x.action == Action::copy ? aggregate : aggregate || other->variable != x.target.variable);
    }
    case Action::components:
      if (computes && random_->coin()) x.option = Option::adds;
      if (is_respelled(program_->recipe.kind) && random_->below(4) != 0) {
        using enum Option;
        const std::array spellings{literal_indices, fresh, fresh_literals, in_vectors, through_shared};
        x.option = spellings.at(random_->below(computes ? spellings.size() : 3));
      }
      x.operands.push_back(expression(type, context, random_->below(2)));
      return true;
    case Action::per_element:
      x.scalar = varying(context, 0, 4);
      x.operands.push_back(expression(type, context, random_->below(2)));
      if (random_->coin()) x.operands.push_back(expression(type, context, 0));
      return computes && features_.has(Feature::nv2_per_element_operations);
    default: x.operands.push_back(expression(type, context, 1 + random_->below(2))); return true;
  }
}

bool Drawer::complete_control(Statement& x, const Context& context) {
  const bool may_nest = context.depth < 3;
  switch (x.action) {
    case Action::branch:
      x.scalar = below(context, 2);
      x.blocks.resize(2);
      return may_nest;
    case Action::choose:
      x.scalar = below(context, 4);
      x.blocks.resize(2 + random_->below(2));
      if (random_->below(3) == 0) x.option = Option::falls_through;
      return may_nest;
    case Action::loop:
      x.scalar = varying(context, 1, 3);
      if (x.scalar.per_subgroup != 0 || x.scalar.per_turn != 0) x.scalar.modulus = most_turns + 1;
      x.option = pick(*random_, std::vector{Option::none, Option::none, Option::unrolled, Option::not_unrolled,
                                            Option::tested_last});
      x.blocks.resize(1);
      return may_nest;
    default: break;
  }
  x.scalar = below(context, 3);
  if (x.action != Action::finish) return context.in_loop || (context.in_switch && x.action == Action::leave);
  const std::optional<Expression>& result = program_->functions[context.function].result;
  if (result) x.operands.push_back(expression(result->type, context, random_->below(2)));
  return true;
}

std::optional<Statement> Drawer::statement(Action action, const Context& context) {
  Statement x{.action = action};
  if (action >= Action::branch) return complete_control(x, context) ? std::optional(std::move(x)) : std::nullopt;
  const std::optional<Place> target = place_where(context, [](const Variable&) { return true; });
  if (!target) return std::nullopt;
  if (action == Action::load) return load(*target, context);
  if (action == Action::store) return store(expression(type_at(*target), context, random_->below(2)), context);
  x.target = *target;
  return complete_write(x, context) ? std::optional(std::move(x)) : std::nullopt;
}

}  // namespace coopcheck::generator
