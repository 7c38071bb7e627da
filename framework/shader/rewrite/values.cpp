// The rewrites that change where a value comes from.
#include <functional>
#include <map>

#include "framework/shader/rewrite/detours.hpp"
#include "framework/shader/rewrite/passes.hpp"

namespace coopcheck::parsed {
namespace {

enum class Role : uint8_t { matrix, layout, stride, offset, element };

// Gives what is to stand for `id`, and may emit code for it.
using Replace = std::function<uint32_t(Role role, uint32_t id)>;

void replace_operands(Builder& builder, Instruction& x, const Replace& replace) {
  const Module& old = builder.old();
  if (!old.is_matrix_operation(x) && x.op != Op::OpStore) return;
  for (const size_t i : x.inputs) {
    if (old.is_matrix(old.definition(x[i]).type)) x.operands[i] = replace(Role::matrix, x[i]);
  }
  const bool ends_in_element = x.op == Op::OpCompositeConstruct || x.op == Op::OpMatrixTimesScalar;
  if (ends_in_element) x.operands.back() = replace(Role::element, x.operands.back());
  if (x.op == Op::OpStore && old.component_at(x[0])) x.operands[1] = replace(Role::element, x[1]);

  const std::optional<size_t> layout = layout_position(x);
  if (!layout) return;
  x.operands[*layout] = replace(Role::layout, x[*layout]);
  x.operands[*layout + 1] = replace(Role::stride, x[*layout + 1]);
  Instruction chain = old.definition(x[0]);
  if (chain.op != Op::OpAccessChain) return;
  chain.operands.back() = replace(Role::offset, chain.operands.back());
  x.operands[0] = builder.value(chain.op, chain.type, chain.operands);
}

// The old constant that fills a matrix, or else `id` itself.
uint32_t filling_of(const Module& old, uint32_t id) {
  const Instruction& x = old.definition(id);
  return x.op == Op::OpConstantComposite ? x[0] : id;
}

bool declares_matrices(const Module& old, const Instruction& x) {
  return x.op == Op::OpVariable && x.operands.size() == 1 && old.holds_matrix(old.definition(x.type)[1]);
}

}  // namespace

void use_null_constants(Builder& builder, uint32_t /*seed*/) {
  const Module& old = builder.old();
  for (Instruction x : builder.old_code()) {
    if (declares_matrices(old, x))
      x.operands.push_back(builder.declare(Op::OpConstantNull, old.definition(x.type)[1], {}));
    replace_operands(builder, x, [&](Role, uint32_t id) {
      const Instruction& number = old.definition(filling_of(old, id));
      const bool is_zero = number.op == Op::OpConstant && number.operands == Ids{0};
      return is_zero ? builder.declare(Op::OpConstantNull, old.definition(id).type, {}) : id;
    });
    builder.emit(std::move(x));
  }
}

void use_specialization_constants(Builder& builder, uint32_t seed) {
  const Module& old = builder.old();
  for (Instruction x : builder.old_code()) {
    ++seed;
    replace_operands(builder, x, [&](Role role, uint32_t id) {
      const Instruction& number = old.definition(filling_of(old, id));
      if (number.op != Op::OpConstant) return id;
      // Without a SpecId, it keeps its value.
      const uint32_t constant = builder.declare_new(Op::OpSpecConstant, number.type, number.operands);
      if (role == Role::matrix)
        return builder.declare_new(Op::OpSpecConstantComposite, old.definition(id).type, {constant});
      if (role == Role::element || seed % 2 == 0) return constant;
      return builder.declare_new(Op::OpSpecConstantOp, number.type,
                                 {static_cast<uint32_t>(Op::OpIAdd), constant, builder.word(0)});
    });
    builder.emit(std::move(x));
  }
}

void start_undefined(Builder& builder, uint32_t /*seed*/) {
  const Module& old = builder.old();
  std::vector<const Instruction*> variables;
  for (const Instruction& x : builder.old_code()) {
    if (declares_matrices(old, x)) variables.push_back(&x);
    for (; x.op != Op::OpVariable && !variables.empty(); variables.pop_back()) {
      const uint32_t type = old.definition(variables.back()->type)[1];
      builder.emit(Op::OpStore, {variables.back()->id, builder.declare(Op::OpUndef, type, {})});
    }
    builder.emit(x);
  }
}

void add_detours(Builder& builder, uint32_t seed) {
  const Module& old = builder.old();
  // Each operand of each opcode goes through the detours by itself, and for each type of pointer or element.
  std::map<std::tuple<Op, Role, uint32_t>, uint32_t> turns;
  for (Instruction x : builder.old_code()) {
    const auto replace = [&](Role role, uint32_t id) {
      if (role == Role::matrix || role == Role::layout) return id;
      const uint32_t type =
          role == Role::element ? old.definition(id).type : static_cast<uint32_t>(old.storage_of(x[0]));
      const uint32_t apart = role == Role::offset ? 7 : 0;
      return detour(builder, id, old.type_of(id), role != Role::element, seed + apart + turns[{x.op, role, type}]++);
    };
    if (x.op == Op::OpLoad && old.component_at(x[0])) {
      // The detour reads a copy, and its result takes the old id.
      const uint32_t read = builder.value(x.op, x.type, x.operands);
      const uint32_t turn = seed + turns[{x.op, Role::element, x.type}]++;
      x = {Op::OpCopyObject, x.type, x.id, {detour(builder, read, old.definition(x.type), false, turn)}};
    } else {
      replace_operands(builder, x, replace);
    }
    builder.emit(std::move(x));
  }
}

void use_composite_instructions(Builder& builder, uint32_t /*seed*/) {
  const Module& old = builder.old();
  for (const Instruction& x : builder.old_code()) {
    const bool accesses = x.op == Op::OpLoad || x.op == Op::OpStore;
    const std::optional<ComponentPointer> component = accesses ? old.component_at(x[0]) : std::nullopt;
    const std::optional<uint32_t> index = component ? old.literal(component->index) : std::nullopt;
    if (!component || !index) {
      builder.emit(x);
      continue;
    }
    Ids path = old.definition(x[0]).operands;
    path.pop_back();
    const uint32_t type = component->matrix_type;
    const uint32_t pointer_type = builder.declare(Op::OpTypePointer, 0, {old.type_of(x[0])[0], type});
    const uint32_t pointer = path.size() == 1 ? path[0] : builder.value(Op::OpAccessChain, pointer_type, path);
    const uint32_t matrix = builder.value(Op::OpLoad, type, {pointer});
    if (x.op == Op::OpLoad) {
      builder.emit({Op::OpCompositeExtract, x.type, x.id, {matrix, *index}});
    } else {
      builder.emit(Op::OpStore, {pointer, builder.value(Op::OpCompositeInsert, type, {x[1], matrix, *index})});
    }
  }
}

}  // namespace coopcheck::parsed
