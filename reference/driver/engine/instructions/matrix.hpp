#pragma once

#include <vector>

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/decoder.hpp"

namespace coopcheck::driver {

// See Type::elements.
std::vector<uint32_t> spread_elements(const MatrixType& type, uint32_t subgroups, uint32_t lanes, Spread spread);

// A matrix, gathered from the invocations that hold it.
struct Dense {
  explicit Dense(const MatrixType& type)
      : component(type.component), rows(type.rows), columns(type.columns), cells(type.elements()) {}

  [[nodiscard]] Cell& at(uint32_t row, uint32_t column) { return cells[row * columns + column]; }
  [[nodiscard]] bool is_undefined(size_t element) const { return !undefined.empty() && undefined[element]; }
  [[nodiscard]] const Doubt& doubt(size_t element) const { return doubts.empty() ? no_doubt : doubts[element]; }
  void set(size_t element, Cell cell, bool is_undefined = false, const Doubt& doubt = no_doubt) {
    cells[element] = cell;
    if (is_undefined) undefined.resize(cells.size());
    if (!undefined.empty()) undefined[element] = is_undefined;
    set_doubt(element, doubt);
  }
  void set_doubt(size_t element, const Doubt& doubt) {
    if (doubt.inexact && doubts.empty()) doubts.resize(cells.size());
    if (!doubts.empty()) doubts[element] = doubt;
  }
  void take(size_t element, const Dense& from, size_t at) {
    set(element, from.cells[at], from.is_undefined(at), from.doubt(at));
  }
  void take(size_t element, const Subgroup& s, Slot slot, uint32_t lane) {
    set(element, s.at(slot)[lane], s.is_undefined(slot, lane), s.doubt(slot, lane));
  }
  void give(size_t element, const Subgroup& s, Slot slot, uint32_t lane) const {
    s.set(slot, lane, cells[element], is_undefined(element), doubt(element));
  }

  Component component;
  uint32_t rows;
  uint32_t columns;
  std::vector<Cell> cells;      // By rows.
  std::vector<bool> undefined;  // Empty while all are defined.
  std::vector<Doubt> doubts;    // Empty while all are exact.
};

Dense gather(Team team, const Type& type, Slot slot);
void scatter(Team team, const Type& type, Slot slot, const Dense& matrix);

struct Coordinate {
  uint32_t row;
  uint32_t column;
};

// `member` is the subgroup's place in its team.
inline Coordinate coordinate_of(const Type& type, size_t member, uint32_t component, uint32_t lane, uint32_t lanes) {
  const uint32_t element = type.elements[(member * type.length + component) * lanes + lane] & ~padding_bit;
  return {element / type.matrix.columns, element % type.matrix.columns};
}

// `handler` converts one component.
void decode_matrix_conversion(Decoder& decoder, const Source& source, Handler handler);

// The memory that a matrix access starts at.
struct MatrixMemory {
  // The instruction's a is the pointer. See describe_pointer().
  MatrixMemory(Team team, const Instruction& instruction, bool may_be_robust);

  [[nodiscard]] Cell address() const;  // As far as its alignment goes, in shared memory too.
  [[nodiscard]] std::byte* reach(uint64_t at, uint32_t bytes) const {
    if (at + bytes <= array_bytes) return machine.reach(region, offset + at, bytes, robust);
    complain(rule::out_of_bounds, "it runs past the end of its array");
    return nullptr;
  }
  void load(uint64_t at, uint32_t bytes, Dense& matrix, size_t element) const {
    const std::byte* from = reach(at, bytes);
    if (from == nullptr) return matrix.set(element, 0);
    matrix.set(element, load_cell(from, bytes), !machine.note_read(region, from, bytes, agent));
    if (machine.tracker != nullptr && !region.is_read_only)
      matrix.set_doubt(element, doubt_at(machine, from, matrix.component));
  }
  void store(uint64_t at, uint32_t bytes, const Dense& matrix, size_t element) const {
    std::byte* to = reach(at, bytes);
    if (!is_shared() && matrix.is_undefined(element)) {
      complain(rule::undefined_value, "element ({}, {}), which it stores to a buffer, is undefined",
               element / matrix.columns, element % matrix.columns);
    }
    if (to == nullptr) return;
    machine.note_write(region, to, bytes, agent, matrix.cells[element], !matrix.is_undefined(element));
    store_cell(to, bytes, matrix.cells[element]);
    if (machine.tracker != nullptr)
      note_doubt(*machine.running, 0, to, matrix.component, matrix.doubt(element), matrix.is_undefined(element));
  }
  [[nodiscard]] bool is_shared() const { return region.storage == Storage::Workgroup; }

  Machine& machine;
  Region region;
  uint64_t offset = 0;
  uint64_t array_bytes = UINT64_MAX;  // From the pointer to the end of the array, if that has a length.
  bool robust;
  Agent agent;
};

// Fills in what MatrixMemory needs: a, storage, indices, and the promised alignment in `literal`.
void describe_pointer(Decoder& decoder, uint32_t pointer, MemoryOperands operands, Instruction& access);

// The handler of a load or store in one of ARM's layouts. It finds the layout in `count`, and the stride in b.
TeamHandler blocked_transfer(const Decoder& decoder, uint32_t layout, const Type& type, uint32_t stride, bool stores);

// The plans that instructions make before they act. A planted fault may change them in between.

// A load or store by lines.
struct Transfer {
  MatrixMemory memory;
  bool by_columns;
  uint32_t lines;
  uint32_t line_length;
  uint32_t component_bytes;
  uint32_t unit_bytes;  // What the stride counts.
  uint64_t stride;
};

// The components of the operands have the signedness that the instruction's flags give them.
struct Product {
  Dense a;
  Dense b;
  Dense c;
  Component result;
  bool saturating;
  Summation summation;
};
Dense multiply(const Product& product);
// a·b, where b has so many columns.
std::vector<double> product_of(const std::vector<double>& a, const std::vector<double>& b, size_t columns);
void bound_product(const Machine& machine, const Product& product, Dense& result);

// Group g combines the elements members[g · size ...].
struct Reduction {
  uint32_t groups;
  uint32_t size;
  std::vector<uint32_t> members;
};

}  // namespace coopcheck::driver
