#include "cases/generated/print.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "cases/generated/contents.hpp"
#include "cases/generated/memory.hpp"
#include "cases/generated/print_access.hpp"
#include "cases/generated/print_staging.hpp"
#include "cases/support/pipelines.hpp"

namespace coopcheck::generator {
namespace {

using fmt::format;

class Printer : Writer {
 public:
  explicit Printer(const Program& program) : program_(&program), used_(contents_of(program)) {}

  Listing run() && {
    if (program_->specializes_workgroup) declare(format("layout(local_size_x_id = {}) in;", workgroup_size_id));
    declare_variables(std::nullopt, {});
    for (const uint32_t index : std::views::reverse(used_.functions)) function(index);
    return listing();
  }

 private:
  [[nodiscard]] const MatrixType& matrix(uint32_t type) const { return program_->types[type].matrix; }
  [[nodiscard]] std::string type_name(uint32_t type) const { return name_of(matrix(type)); }
  [[nodiscard]] std::string component_name(uint32_t type) const { return glsl_scalar(matrix(type).component); }
  [[nodiscard]] uint32_t type_at(const Place& place) const { return program_->variables[place.variable].type; }

  [[nodiscard]] std::string component(uint32_t type, const std::string& number) const {
    return format("{}({})", component_name(type),
                  has_arithmetic(matrix(type).component) ? number : format("float({})", number));
  }

  [[nodiscard]] std::string fill(uint32_t type, const std::string& number) const {
    return format("{}({})", type_name(type), component(type, number));
  }

  std::string declared_type(const Variable& x) {
    const std::string element = type_name(x.type);
    if (x.container == Container::plain) return type_name(x.type);
    if (x.container == Container::grid) {
      const std::string rows = length(x.length / x.columns, x.length_source);
      return format("{}[{}][{}]", element, rows, length(x.columns, x.length_source));
    }
    if (x.container == Container::array) return format("{}[{}]", element, length(x.length, x.length_source));
    const bool inside = x.container == Container::array_in_struct;
    const std::string name = inside ? format("Box{}_{}", x.length, element) : "Box_" + element;
    declare(format("struct {} {{ uint tag; {} m{}; }};", name, element, inside ? format("[{}]", x.length) : ""));
    return inside ? name : format("{}[{}]", name, length(x.length, x.length_source));
  }

  // In braces, since glslang has no constructor for an array of matrices.
  [[nodiscard]] std::string initializer(const Variable& x, uint32_t first) const {
    std::vector<std::string> parts;
    for (uint32_t i = 0; i < x.length; ++i) {
      const std::string each = fill(x.type, format("{}u", first + i));
      parts.push_back(x.container == Container::array_of_structs ? format("{{7u, {}}}", each) : each);
    }
    if (x.container == Container::plain) return parts[0];
    const std::string list = format("{}", fmt::join(parts, ", "));
    return x.container == Container::array_in_struct ? format("{{7u, {{{}}}}}", list) : format("{{{}}}", list);
  }

  void declare_variables(std::optional<uint32_t> owner, const std::vector<uint32_t>& parameters) {
    for (const uint32_t index : used_.variables) {
      const Variable& x = program_->variables[index];
      if (x.owner != owner || std::ranges::count(parameters, index) > 0) continue;
      const std::string type = declared_type(x);
      line(format("{} v{}{};", type, index, x.initial ? " = " + initializer(x, *x.initial) : ""));
    }
  }

  std::string place(const Place& x) {
    switch (program_->variables[x.variable].container) {
      case Container::plain: return format("v{}", x.variable);
      case Container::array: return format("v{}[{}]", x.variable, scalar(x.index));
      case Container::array_in_struct: return format("v{}.m[{}]", x.variable, scalar(x.index));
      case Container::grid: {
        const std::string row = scalar(x.row);
        return format("v{}[{}][{}]", x.variable, row, scalar(x.index));
      }
      default: return format("v{}[{}].m", x.variable, scalar(x.index));
    }
  }

  // A constructor may go by way of a type that the device lacks, so most conversions name their instruction.
  std::string converter(uint32_t from, uint32_t to) {
    const Component source = matrix(from).component;
    const Component result = matrix(to).component;
    const bool direct = is_float(source) && is_float(result) && (source == Component::f32 || result == Component::f32);
    if (direct || source == result) return type_name(to);
    std::string name = format("{}_from_{}", type_name(to), name_of(source));
    declare(format("spirv_instruction(id = {}) {} {}({} m);", conversion_opcode(source, result), type_name(to), name,
                   type_name(from)));
    return name;
  }

  std::string expression(const Expression& x) {
    std::vector<std::string> in;
    in.reserve(x.operands.size());
    for (const Expression& operand : x.operands) in.push_back(expression(operand));
    switch (x.op) {
      case Operator::fill: return fill(x.type, scalar(x.scalar));
      case Operator::add: return format("({} + {})", in[0], in[1]);
      case Operator::subtract: return format("({} - {})", in[0], in[1]);
      case Operator::multiply: return format("({} * {})", in[0], in[1]);
      case Operator::divide: {
        const std::string number = scalar(x.scalar);
        return format("({} / {})", in[0],
                      fill(x.type, is_float(matrix(x.type).component) ? format("-float({})", number) : number));
      }
      case Operator::negate: return format("(-{})", in[0]);
      case Operator::scale: return format("({} * {})", in[0], component(x.type, scalar(x.scalar)));
      case Operator::convert: return format("{}({})", converter(x.operands[0].type, x.type), in[0]);
      case Operator::mul_add:
        return format("coopMatMulAdd({}{})", fmt::join(in, ", "),
                      program_->entries[x.entry].saturating ? ", gl_MatrixOperandsSaturatingAccumulation" : "");
      default: return place(x.place);
    }
  }

  [[nodiscard]] std::string pointee(uint32_t type) const {
    const uint32_t words = program_->types[type].pointee_words;
    return words == 0 ? component_name(type) : glsl_vector(Component::u32, words);
  }

  // The array, the element and, but for a tensor, the stride. In shared memory, each subgroup has its own room.
  std::string address(const Statement& x, uint32_t type, std::string_view subgroup = "gl_SubgroupID") {
    const uint32_t unit = pointee_bytes(program_->types[type]);
    const std::string offset = scalar(x.access.offset, unit, subgroup);
    const std::string stride = scalar(x.access.stride, unit, subgroup);
    if (x.action == Action::exchange) {
      const uint32_t room = room_for(matrix(type)) / unit;
      declare(format("shared {} stage{}[{}];", pointee(type), type,
                     length(room * program_->subgroups, program_->types[type].length_source)));
      return format("stage{}, {}u * {} + {}, {}", type, room, program_->scope() == Scope::subgroup ? subgroup : "0u",
                    offset, stride);
    }
    const bool loads = x.action == Action::load;
    const std::string array = format("{}{}", loads ? "in" : "out", type);
    declare_buffer(loads ? input_binding : output_binding, pointee(type), array);
    return is_tensor(x.option) ? format("{}, {}", array, offset) : format("{}, {}, {}", array, offset, stride);
  }

  void store(const Statement& x) {
    const std::string value = expression(x.operands[0]);
    const uint32_t type = x.operands[0].type;
    if (is_tensor(x.option)) return print_tensor_access(*this, x, matrix(type), value, address(x, type));
    line(format("coopMatStore({}, {}, {});", value, address(x, type), layout_name(x.access.layout)));
  }

  void load(const Statement& x, const std::string& from) {
    if (is_tensor(x.option)) return print_tensor_access(*this, x, matrix(type_at(x.target)), place(x.target), from);
    const bool row_major = (x.access.layout == Layout::row_major) != x.transposes;
    line(format("coopMatLoad({}, {}, {});", place(x.target), from,
                layout_name(row_major ? Layout::row_major : Layout::column_major)));
  }

  void exchange(const Statement& x) {
    const bool from_next = x.option == Option::from_next;
    const std::string_view barrier = barrier_of(from_next || program_->scope() == Scope::workgroup);
    store(x);
    line(barrier);
    const std::string writer =
        from_next ? format("((gl_SubgroupID + 1u) % {}u)", program_->subgroups) : "gl_SubgroupID";
    load(x, address(x, x.operands[0].type, writer));
    line(barrier);
  }

  void reduce(const Statement& x) {
    constexpr std::array<std::string_view, 5> masks{"", "Row", "Column", "RowAndColumn", "2x2"};
    const uint32_t type = x.operands[0].type;
    const bool maximum = x.option == Option::maximum;
    const std::string name = format("{}_{}", maximum ? "max" : "sum", name_of(matrix(type).component));
    declare(format("{0} {1}(const in {0} x, const in {0} y) {{ return {2}; }}", component_name(type), name,
                   maximum ? "max(x, y)" : "x + y"));
    const std::string source = expression(x.operands[0]);
    line(format("coopMatReduceNV({}, {}, gl_CooperativeMatrixReduce{}NV, {});", place(x.target), source,
                masks.at(static_cast<size_t>(x.reduction)), name));
  }

  void per_element(const Statement& x) {
    const uint32_t type = x.operands[0].type;
    const bool paired = x.operands.size() > 1;
    const std::string name = format("{}_{}", paired ? "mark_pair" : "mark", name_of(matrix(type).component));
    const std::string scalar_type = component_name(type);
    declare(
        format("{0} {1}(const in uint row, const in uint column, const in {0} x, const in uint shift{2}) {{\n"
               "  return x + {0}((3u * row + column + shift) % 5u){3};\n}}",
               scalar_type, name, paired ? format(", const in {} y", scalar_type) : "", paired ? " + y" : ""));
    const std::string source = expression(x.operands[0]);
    const std::string extra = paired ? ", " + expression(x.operands[1]) : "";
    line(format("coopMatPerElementNV({}, {}, {}, {}{});", place(x.target), source, name, scalar(x.scalar), extra));
  }

  void call(const Statement& x) {
    std::vector<std::string> arguments;
    for (const uint32_t parameter : program_->functions[x.function].parameters) {
      const Expression& argument = x.operands[arguments.size()];
      const bool whole = program_->variables[parameter].container != Container::plain;
      arguments.push_back(whole ? format("v{}", argument.place.variable) : expression(argument));
    }
    line(format("{} = f{}({});", place(x.target), x.function, fmt::join(arguments, ", ")));
  }

  void block(const Block& statements) {
    ++indent;
    for (const Statement& each : statements) statement(each);
    --indent;
  }

  void branch(const Statement& x) {
    line(format("if ({} != 0u) {{", scalar(x.scalar)));
    block(x.blocks[0]);
    if (!x.blocks[1].empty()) line("} else {");
    block(x.blocks[1]);
    line("}");
  }

  void choose(const Statement& x) {
    line(format("switch ({}) {{", scalar(x.scalar)));
    for (size_t i = 0; i < x.blocks.size(); ++i) {
      const bool last = i + 1 == x.blocks.size();
      line(last ? "default:" : format("case {}u:", i));
      block(x.blocks[i]);
      if (last || x.option != Option::falls_through) line("  break;");
    }
    line("}");
  }

  void loop(const Statement& x) {
    const std::string count = scalar(x.scalar);
    const std::string counter = format("i{}", ++loops);
    const bool tested_last = x.option == Option::tested_last;
    const std::string_view hint =
        x.option == Option::unrolled ? "[[unroll]] " : (x.option == Option::not_unrolled ? "[[dont_unroll]] " : "");
    line(tested_last ? format("{{ uint {} = 0u; do {{", counter)
                     : format("{0}for (uint {1} = 0u; {1} < {2}; ++{1}) {{", hint, counter, count));
    block(x.blocks[0]);
    line(tested_last ? format("}} while (++{} < {}); }}", counter, count) : "}");
    --loops;
  }

  void components(const Statement& x) {
    const std::string target = place(x.target);
    const Expression& source = x.operands[0];
    const bool is_scalar = source.op == Operator::fill && x.option >= Option::literal_indices;
    print_components(*this, matrix(source.type), x.option, target,
                     is_scalar ? component(source.type, scalar(source.scalar)) : expression(source), is_scalar);
  }

  void statement(const Statement& x) {
    const auto jump = [&](const std::string& how) { line(format("if ({} == 0u) {};", scalar(x.scalar), how)); };
    switch (x.action) {
      case Action::assign: return line(format("{} = {};", place(x.target), expression(x.operands[0])));
      case Action::load: return load(x, address(x, type_at(x.target)));
      case Action::store: return store(x);
      case Action::swap:
        return line(format("{{ {0} saved = {1}; {1} = {2}; {2} = saved; }}", type_name(type_at(x.target)),
                           place(x.target), place(x.operands[0].place)));
      case Action::copy: return line(format("v{} = v{};", x.target.variable, x.operands[0].place.variable));
      case Action::exchange: return exchange(x);
      case Action::components: return components(x);
      case Action::reduce: return reduce(x);
      case Action::transpose:
        return line(format("coopMatTransposeNV({}, {});", place(x.target), expression(x.operands[0])));
      case Action::per_element: return per_element(x);
      case Action::call: return call(x);
      case Action::branch: return branch(x);
      case Action::choose: return choose(x);
      case Action::loop: return loop(x);
      case Action::leave: return jump("break");
      case Action::skip: return jump("continue");
      case Action::finish: return jump(x.operands.empty() ? "return" : "return " + expression(x.operands[0]));
      case Action::take: return print_tile_access(*this, *program_, x, place(x.target));
      case Action::put: return print_tile_access(*this, *program_, x, expression(x.operands[0]));
      case Action::stage:
      case Action::fetch:
      case Action::commit:
      case Action::drain: return print_copy(*this, *program_, x);
      case Action::barrier: return line(barrier_of(x.option == Option::workgroup));
    }
  }

  void function(uint32_t index) {
    const Function& x = program_->functions[index];
    std::vector<std::string> parameters;
    parameters.reserve(x.parameters.size());
    for (const uint32_t parameter : x.parameters) {
      parameters.push_back(format("{}{} v{}", parameters.empty() && x.first_is_inout ? "inout " : "",
                                  declared_type(program_->variables[parameter]), parameter));
    }
    line("");
    line(x.result ? format("{} f{}({}) {{", type_name(x.result->type), index, fmt::join(parameters, ", "))
                  : "void main() {\n  if (gl_LocalInvocationIndex == 0u) started = 1u;");
    ++indent;
    declare_variables(index, x.parameters);
    for (const Statement& each : x.body) statement(each);
    if (x.result) line(format("return {};", expression(*x.result)));
    --indent;
    line("}");
  }

  const Program* program_;
  Contents used_;
};

}  // namespace

Listing print(const Program& program) { return Printer(program).run(); }

}  // namespace coopcheck::generator
