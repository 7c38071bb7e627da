#include "reference/driver/engine/faults/site.hpp"

#include <algorithm>

#include "reference/driver/engine/instructions/lanewise.hpp"

namespace coopcheck::driver {
namespace {

bool is_conversion(Op op) { return op >= Op::OpConvertFToU && op <= Op::OpFConvert; }
bool is_arithmetic(Op op) { return op >= Op::OpSNegate && op <= Op::OpMatrixTimesScalar; }
bool depends_within(const Site& site, uint32_t id, const SourceTest& test, int depth) {
  const Source& made = site.origin(id);
  if (test(made)) return true;
  if (depth > 0 && made.op == Op::OpCooperativeMatrixPerElementOpEXT)
    return depends_within(site, made[0], test, depth - 1);
  const bool is_transparent = is_conversion(made.op) || is_arithmetic(made.op) || is_chain(made.op) ||
                              made.op == Op::OpBitcast || made.op == Op::OpCooperativeMatrixConvertUseEXT;
  return depth > 0 && is_transparent && std::ranges::any_of(made.operands, [&](uint32_t operand) {
           return depends_within(site, operand, test, depth - 1);
         });
}

void run_spoilt_copy(Subgroup& s, const Instruction& i) {
  s.copy(i.result, i.a, i.count);
  s.fill(i.result + i.count - 1, 0);
}

}  // namespace

bool Site::converts() const { return is_conversion(source.op) && gives_matrix(); }
bool Site::calculates() const { return is_arithmetic(source.op) && gives_matrix(); }
bool Site::uses_maintenance1() const {
  return decoder.module.extensions.contains("SPV_EXT_cooperative_matrix_maintenance1");
}

size_t Site::count_in_module(const SourceTest& test) const {
  return std::ranges::count_if(decoder.module.sources, test);
}
bool Site::module_has(Op op) const { return std::ranges::count(decoder.module.sources, op, &Source::op) != 0; }
bool Site::follows(const SourceTest& test) const { return std::any_of(decoder.module.sources.data(), &source, test); }

const Source& Site::root_of(uint32_t pointer) const {
  const Source& made = definition(pointer);
  return is_chain(made.op) ? root_of(made[0]) : made;
}

const Source& Site::origin(uint32_t id) const {
  const Source& made = definition(id);
  if (made.op != Op::OpLoad) return made;
  for (const Source* earlier = &made; earlier->op != Op::OpFunction; --earlier) {
    if (earlier->op == Op::OpStore && (*earlier)[0] == made[0]) return origin((*earlier)[1]);
  }
  return made;
}

bool Site::depends_on(uint32_t id, const SourceTest& test) const { return depends_within(*this, id, test, 6); }

bool Site::comes_from(uint32_t id, Storage storage) const {
  return depends_on(id, [&](const Source& made) {
    return made.op == Op::OpLoad && decoder.type_of(definition(made[0]).type_id).storage == storage;
  });
}

bool Site::reads(const Source& load, spv::BuiltIn name) const {
  return load.op == Op::OpLoad &&
         decoder.module.decoration(root_of(load[0]).id, spv::Decoration::BuiltIn) == static_cast<uint32_t>(name);
}

void Site::adjust_result(Op op, Cell number) {
  const Type& type = decoder.result_type();
  const Arithmetic how = decoder.arithmetic(type, type);
  const Slot correct = decoder.slot(source.id);
  decoder.emit(
      {arithmetic_handler(op, how), decoder.define(), correct, decoder.literal(number), 0, type.slots, {1, 0, 0}, how});
}

void Site::replace_operation(Op op) {
  for (Instruction& instruction : code()) {
    if (instruction.arithmetic.to_bits != 0) instruction.run = arithmetic_handler(op, instruction.arithmetic);
  }
}

bool holds_matrix(const Type& type) {
  return type.kind == Kind::matrix || (type.kind == Kind::array && holds_matrix(*type.element)) ||
         std::ranges::any_of(type.members, [](const Member& member) { return holds_matrix(*member.type); });
}

void zero_result(Site& site) { site.decoder.emit_fill(site.decoder.define(), 0, site.decoder.result_type().slots); }

void spoil_copies(Site& site) {
  for (Instruction& instruction : site.code()) {
    if (instruction.run == run_copy && instruction.count > 1) instruction.run = run_spoilt_copy;
  }
}

void ignore_range(Transfer& plan) {
  Region& region = plan.memory.region;
  if (plan.memory.machine.bindings.robustness != Robustness::buffer_access2 || region.buffer.empty()) return;
  region.range = region.buffer.subspan(region.range.data() - region.buffer.data());
}

void lose_last_row(Dense& matrix) { std::fill(matrix.cells.end() - matrix.columns, matrix.cells.end(), 0); }

void lose_last_column(Dense& matrix) {
  for (uint32_t row = 0; row < matrix.rows; ++row) matrix.at(row, matrix.columns - 1) = 0;
}

void swap_column_pairs(Dense& matrix) {
  for (size_t at = 0; at + 1 < matrix.cells.size(); at += 2) std::swap(matrix.cells[at], matrix.cells[at + 1]);
}

void swap_row_pairs(Dense& matrix) {
  for (uint32_t row = 0; row + 1 < matrix.rows; row += 2) {
    std::swap_ranges(&matrix.at(row, 0), &matrix.at(row + 1, 0), &matrix.at(row + 1, 0));
  }
}

}  // namespace coopcheck::driver
