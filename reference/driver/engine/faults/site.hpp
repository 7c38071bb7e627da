#pragma once

#include <functional>
#include <span>

#include "reference/driver/engine/fault.hpp"
#include "reference/driver/engine/instructions/matrix.hpp"

namespace coopcheck::driver {

using SourceTest = std::function<bool(const Source&)>;

// A SPIR-V instruction that has just been decoded: what a fault may ask about it, and do to it.
struct Site {
  Decoder& decoder;
  const Source& source;
  uint32_t first;  // Of the instructions that it became.

  [[nodiscard]] std::span<Instruction> code() const { return std::span(decoder.program.code).subspan(first); }
  [[nodiscard]] Instruction& last() const { return decoder.program.code.back(); }
  [[nodiscard]] const Type& operand(size_t index) const { return decoder.type_of(source[index]); }
  [[nodiscard]] const Source& definition(uint32_t id) const { return decoder.module.definition(id); }

  [[nodiscard]] bool is(Op op) const { return source.op == op; }
  [[nodiscard]] bool loads() const { return is(Op::OpCooperativeMatrixLoadKHR); }
  [[nodiscard]] bool stores() const { return is(Op::OpCooperativeMatrixStoreKHR); }
  [[nodiscard]] bool multiplies() const { return is(Op::OpCooperativeMatrixMulAddKHR); }
  [[nodiscard]] bool gives_matrix() const { return source.type_id != 0 && decoder.result_type().kind == Kind::matrix; }
  [[nodiscard]] bool gives(Op op) const { return is(op) && gives_matrix(); }
  [[nodiscard]] bool converts() const;    // A matrix to another component type.
  [[nodiscard]] bool calculates() const;  // Element by element, on matrices.

  // These need an instruction that gives a matrix, or else stores one.
  [[nodiscard]] const MatrixType& matrix() const {
    return (gives_matrix() ? decoder.result_type() : operand(1)).matrix;
  }
  [[nodiscard]] bool has(Component component) const { return matrix().component == component; }
  [[nodiscard]] bool has(Use use) const { return matrix().use == use; }
  [[nodiscard]] bool has(Scope scope) const { return matrix().scope == scope; }
  [[nodiscard]] uint32_t bits() const { return bits_of(matrix().component); }
  // These need a load or a store.
  [[nodiscard]] bool has(Storage storage) const { return last().storage == storage; }
  [[nodiscard]] bool has(Layout layout) const { return last().count == static_cast<uint32_t>(layout); }
  [[nodiscard]] const Type& pointee() const { return *last().operand_types[0]; }

  [[nodiscard]] bool enabled(Feature feature) const { return decoder.request.enabled.has(feature); }
  [[nodiscard]] bool uses_maintenance1() const;
  [[nodiscard]] size_t count_in_module(const SourceTest& test) const;
  [[nodiscard]] bool module_has(Op op) const;
  [[nodiscard]] bool follows(const SourceTest& test) const;  // In the order of the module.

  // The variable that a chain of pointers starts at, or whatever else it does start at.
  [[nodiscard]] const Source& root_of(uint32_t pointer) const;
  // What computed a value, as far as the latest stores to local variables tell.
  [[nodiscard]] const Source& origin(uint32_t id) const;
  // Whether the test holds for its origin, or for that of an operand of arithmetic, conversions and access chains.
  [[nodiscard]] bool depends_on(uint32_t id, const SourceTest& test) const;
  [[nodiscard]] bool comes_from(uint32_t id, Storage storage) const;
  [[nodiscard]] bool reads(const Source& load, spv::BuiltIn name) const;

  // Gives the result the value of an operation on itself and a number.
  void adjust_result(Op op, Cell number);
  void replace_operation(Op op);
};

bool holds_matrix(const Type& type);

// Changes that several faults share.
void zero_result(Site& site);
void spoil_copies(Site& site);  // Every copy of several scalars loses its last.
void lose_last_row(Dense& matrix);
void lose_last_column(Dense& matrix);
void swap_column_pairs(Dense& matrix);
void swap_row_pairs(Dense& matrix);
template <void (*Change)(Dense&)>
void in_a(Product& product) {
  Change(product.a);
}
template <void (*Change)(Dense&)>
void in_b(Product& product) {
  Change(product.b);
}
void ignore_range(Transfer& plan);  // Under robustBufferAccess2.
inline void drop_offset(Transfer& plan) { plan.memory.offset = 0; }
inline void drop_last_line(Transfer& plan) { --plan.lines; }
inline void pack_lines(Transfer& plan) { plan.stride = plan.line_length * plan.component_bytes / plan.unit_bytes; }
inline void flip_layout(Transfer& plan) {
  plan.by_columns = !plan.by_columns;
  std::swap(plan.lines, plan.line_length);
}

std::span<const Fault> condition_faults();
std::span<const Fault> addressing_faults();
std::span<const Fault> environment_faults();
std::span<const Fault> value_faults();
std::span<const Fault> compiler_faults();
std::span<const Fault> number_faults();
std::span<const Fault> operation_faults();
std::span<const Fault> tensor_faults();
std::span<const Fault> kernel_faults();
std::span<const Fault> idiom_faults();

inline bool is_chain(spv::Op op) { return op >= spv::Op::OpAccessChain && op <= spv::Op::OpPtrAccessChain; }

}  // namespace coopcheck::driver
