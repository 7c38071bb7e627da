#include "cases/generated/flow/operations.hpp"

#include <algorithm>

#include "cases/generated/draw.hpp"
#include "cases/generated/evaluate.hpp"

namespace coopcheck::generator {
namespace {

using Matrices = const MatrixType&;

bool keeps_shape(Matrices from, Matrices to) { return from.rows == to.rows && from.columns == to.columns; }
bool leaves_accumulator(Matrices from, Matrices to) { return from.use == Use::accumulator && to.use != from.use; }

bool joins_components(Matrices from, Matrices to) { return keeps_shape(from, to) && from.use == to.use && from != to; }
bool joins_uses(Matrices from, Matrices to) {
  return keeps_shape(from, to) && leaves_accumulator(from, to) && from.component == to.component;
}
bool joins_both(Matrices from, Matrices to) {
  return keeps_shape(from, to) && leaves_accumulator(from, to) && from.component == Component::f32 &&
         to.component == Component::f16;
}
bool joins_transposed(Matrices from, Matrices to) {
  return from.rows == to.columns && from.columns == to.rows && leaves_accumulator(from, to) && to.use == Use::b &&
         from.component == to.component;
}
bool joins_reduced(Matrices from, Matrices to) {
  return from == to && from.use == Use::accumulator && is_float(from.component);
}
bool joins_accumulators(Matrices from, Matrices to) { return from == to && from.use == Use::accumulator; }

constexpr Scalar pushed_one{1, Source::push_constant};
constexpr Scalar pushed_two{2, Source::push_constant};
constexpr FeatureSet tensors{Feature::nv2_tensor_addressing};
constexpr FeatureSet decoders{Feature::nv2_tensor_addressing, Feature::nv2_block_loads, Feature::buffer_device_address};
constexpr FeatureSet conversions{Feature::nv2_conversions};

// Case names depend on the order and the number of these rows, so a new one needs a new family.
// clang-format off
constexpr auto operation_table = std::to_array<Operation>({
    {.name = "load", .action = Action::load, .is_common = true},
    {.name = "store", .action = Action::store},
    {.name = "shared", .action = Action::exchange},
    {.name = "fill", .op = Operator::fill, .scalar = pushed_two, .is_common = true},
    {.name = "constant", .op = Operator::fill, .scalar = {2}, .is_common = true},
    {.name = "null", .op = Operator::fill, .rewrite = Rewrite::null, .is_common = true, .on_software = true},
    {.name = "spec_constant", .op = Operator::fill, .scalar = {2}, .rewrite = Rewrite::specialized},
    {.name = "add", .op = Operator::add, .is_common = true},
    {.name = "subtract", .op = Operator::subtract},
    {.name = "multiply", .op = Operator::multiply},
    {.name = "divide", .op = Operator::divide, .scalar = pushed_two},
    {.name = "negate", .op = Operator::negate},
    {.name = "scale", .op = Operator::scale, .scalar = pushed_two},
    {.name = "convert", .op = Operator::convert, .joins = joins_components, .is_common = true},
    {.name = "mul_add", .op = Operator::mul_add, .joins = joins_accumulators, .is_common = true},
    {.name = "added_components", .action = Action::components, .option = Option::adds, .is_common = true},
    {.name = "literal_components", .action = Action::components, .option = Option::literal_indices},
    {.name = "fresh_components", .action = Action::components, .option = Option::fresh},
    {.name = "filled_components", .action = Action::components, .op = Operator::fill, .option = Option::fresh_literals,
     .scalar = pushed_two, .on_software = true},
    {.name = "vector_components", .action = Action::components, .option = Option::in_vectors},
    {.name = "shared_components", .action = Action::components, .option = Option::through_shared},
    {.name = "tensor_load", .action = Action::load, .option = Option::tensor, .needs = tensors, .is_common = true},
    {.name = "decoded_load", .action = Action::load, .option = Option::decoded, .needs = decoders},
    {.name = "tensor_store", .action = Action::store, .option = Option::tensor, .needs = tensors,
     .is_common = true},
    {.name = "change_use", .op = Operator::convert, .joins = joins_uses, .needs = conversions, .is_common = true},
    {.name = "convert_use", .op = Operator::convert, .joins = joins_both, .needs = conversions},
    {.name = "transpose", .action = Action::transpose, .joins = joins_transposed, .needs = conversions,
     .is_common = true, .on_software = true},
    {.name = "reduce", .action = Action::reduce, .option = Option::maximum, .joins = joins_reduced,
     .needs = {Feature::nv2_reductions}, .is_common = true},
    {.name = "per_element", .action = Action::per_element, .scalar = pushed_one,
     .needs = {Feature::nv2_per_element_operations}, .is_common = true},
});
// clang-format on

// Each value has a variable of its own, so that none hides where another came from.
class Pairer {
 public:
  Pairer(const Capabilities& device, const std::vector<Entry>& entries, std::string_view salt)
      : program_{.entries = entries, .functions = {{}}, .recipe = {Kind::shaped}},
        random_(salt, 0),
        drawer_(program_, device, random_) {
    for (const MatrixType& type : matrix_types(entries)) program_.types.push_back({type});
    for (uint32_t type = 0; type < program_.types.size(); ++type) {
      loaded_.push_back(new_value(type));
      body().push_back(load(loaded_.back().place));
    }
    start_ = body();
  }

  void add(const Operation& maker, const std::vector<Operation>& takers) {
    body() = start_;
    std::vector<Expression> made;
    for (uint32_t to = 0; to < operand_types; ++to) {
      const auto joins_to = [&](const Expression& from) { return joins(maker, from.type, to); };
      const auto from = std::ranges::find_if(loaded_, joins_to);
      if (from == loaded_.end()) continue;
      const Expression value = new_value(to);
      const Block making = statements(maker, *from, value);
      if (!is_judgeable(making)) continue;
      body().insert(body().end(), making.begin(), making.end());
      made.push_back(value);
    }
    finished_.insert(finished_.end(), body().begin() + std::ssize(start_), body().end());
    for (const Operation& taker : takers) {
      if (taker.op == Operator::mul_add)
        multiply(made, maker.rewrite != Rewrite::null);
      else
        for (const Expression& value : made) take(taker, value);
    }
  }

  Program finish() && {
    body() = start_;
    body().insert(body().end(), finished_.begin(), finished_.end());
    return std::move(program_);
  }

 private:
  // The first entry's A, B and accumulator.
  static constexpr uint32_t operand_types = 3;

  Block& body() { return program_.functions[main_function].body; }

  Expression new_value(uint32_t type) {
    program_.variables.push_back({.type = type, .owner = main_function});
    return read_of(type, {static_cast<uint32_t>(program_.variables.size() - 1)});
  }

  [[nodiscard]] bool joins(const Operation& x, uint32_t from, uint32_t to) const {
    const Type& type = program_.types[from];
    if (is_tensor(x.option) && !(suits_tensors(type, Layout::row_major) && suits_tensors(type, Layout::column_major)))
      return false;
    return x.joins == nullptr ? from == to : x.joins(type.matrix, program_.types[to].matrix);
  }

  // With a stride that a tensor can have too.
  Statement load(const Place& target) {
    while (true) {
      if (Statement x = drawer_.load(target, {}); x.access.stride.base != 0) return x;
    }
  }

  [[nodiscard]] Expression operand_of(const Operation& x, const Expression& from, uint32_t to) const {
    const Expression& other = loaded_[from.type];
    const bool is_float_division = x.op == Operator::divide && is_float(program_.types[to].matrix.component);
    Expression result{.op = x.op, .type = to, .scalar = is_float_division ? pushed_one : x.scalar};
    switch (x.op) {
      case Operator::read: return from;
      case Operator::fill: break;
      case Operator::add:
      case Operator::multiply: result.operands = {from, other}; break;
      // Twice the other, since that may be `from` itself.
      case Operator::subtract:
        result.operands = {{.op = Operator::add, .type = to, .operands = {other, other}}, from};
        break;
      case Operator::mul_add: result.operands = {loaded_[0], loaded_[1], from}; break;
      default: result.operands = {from};
    }
    return result;
  }

  Block statements(const Operation& x, const Expression& from, const Expression& to) {
    Statement main{.action = x.action, .target = to.place, .operands = {operand_of(x, from, to.type)}};
    if (x.action == Action::load) main = load(to.place);
    if (x.action == Action::store) main = drawer_.store(from, {});
    if (x.action == Action::exchange) main.access = drawer_.access(from.type, {});
    if (x.action == Action::per_element) main.scalar = x.scalar;
    main.option = x.option;
    // These also take what the target held.
    const bool loads_over = x.action == Action::load && from.place.variable != loaded_[from.type].place.variable;
    if (loads_over || x.option == Option::adds || x.option == Option::literal_indices)
      return {{.target = to.place, .operands = {loads_over ? from : loaded_[to.type]}}, main};
    // A kernel's sum comes out of a loop.
    if (x.op != Operator::mul_add) return {main};
    main.operands[0].operands[2] = to;
    return {{.target = to.place, .operands = {from}},
            {.action = Action::loop, .scalar = pushed_two, .blocks = {{main}}}};
  }

  // After the loads and the maker.
  bool is_judgeable(const Block& more) {
    const size_t size = body().size();
    body().insert(body().end(), more.begin(), more.end());
    bool is_valid = true;
    try {
      evaluate(program_);
    } catch (const Invalid&) {
      is_valid = false;
    }
    body().resize(size);
    return is_valid;
  }

  bool keep_if_judgeable(Block block, const std::optional<Expression>& result) {
    if (!is_judgeable(block)) return false;
    if (result) block.push_back(drawer_.store(*result, {}));
    finished_.insert(finished_.end(), block.begin(), block.end());
    return true;
  }

  void take(const Operation& taker, const Expression& value) {
    for (uint32_t to = 0; to < program_.types.size(); ++to) {
      if (!joins(taker, value.type, to)) continue;
      const Expression result = new_value(to);
      keep_if_judgeable(statements(taker, value, result), taker.makes() ? std::optional(result) : std::nullopt);
    }
  }

  // Multiplies are slow to compile, so one takes all the values, unless one value would hide another.
  void multiply(const std::vector<Expression>& values, bool together) {
    Expression product{.op = Operator::mul_add, .type = 2, .operands = {loaded_[0], loaded_[1], loaded_[2]}};
    for (const Expression& value : values) product.operands[value.type] = value;
    const Expression result = new_value(product.type);
    if (values.empty() || (together && keep_if_judgeable({{.target = result.place, .operands = {product}}}, result)))
      return;
    if (values.size() == 1) return;
    for (const Expression& value : values) multiply({value}, true);
  }

  Program program_;
  Random random_;
  Drawer drawer_;
  std::vector<Expression> loaded_;  // By type.
  Block start_;
  Block finished_;
};

}  // namespace

std::span<const Operation> all_operations() { return operation_table; }

Program paired(const Capabilities& device, const std::vector<Entry>& entries, const std::vector<Operation>& makers,
               const std::vector<Operation>& takers) {
  Pairer pairer(device, entries, std::string(makers.front().name).append(takers.front().name));
  for (const Operation& maker : makers) pairer.add(maker, takers);
  return std::move(pairer).finish();
}

bool stores_anything(const Program& program) {
  return std::ranges::count(program.functions[main_function].body, Action::store, &Statement::action) > 0;
}

}  // namespace coopcheck::generator
