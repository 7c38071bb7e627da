#pragma once

#include <optional>
#include <vector>

#include "framework/model/device/shape.hpp"
#include "framework/shader/rewrite/rewrite.hpp"

// A generated program as plain data. Types, variables and functions are named by their index in the Program.
namespace coopcheck::generator {

// How a program is drawn. A recipe's programs never change, so a new construct needs a new kind.
enum class Kind : uint8_t {
  plain,
  shaped,     // Specialization constants give lengths, the workgroup's size, loop bounds and paths.
  staged,     // Matrices go through shared memory as they do in kernels.
  respelled,  // Components in each spelling and tensors, and the SPIR-V is rewritten.
  wide,       // The same, with NV2's flexible dimensions at either scope.
  array,      // One variable holds `size` accumulators.
  chain,      // `size` multiplies are spelled out or unrolled.
};

struct Recipe {
  Kind kind = Kind::plain;
  uint32_t size = 0;
};

inline bool is_respelled(Kind kind) { return kind == Kind::respelled || kind == Kind::wide; }
inline bool is_large(Kind kind) { return kind >= Kind::array; }

enum class Source : uint8_t {
  literal,
  specialization,
  push_constant,
  uniform_buffer,
  storage_buffer,
  // Expressions on specialization constants.
  selected,
  calculated,
  compared,
};

inline bool is_derived(Source source) { return source >= Source::selected; }
inline bool is_constant(Source source) { return source <= Source::specialization || is_derived(source); }

// (base + per_subgroup·gl_SubgroupID + per_turn·turn) % modulus, where the turn is the innermost loop's counter, or 0
// outside loops. No scalar depends on a matrix, so control flow and addresses are known without any data.
struct Scalar {
  uint32_t base = 0;
  Source source = Source::literal;  // Where the shader gets the base from.
  uint32_t per_subgroup = 0;
  uint32_t per_turn = 0;
  uint32_t modulus = 0;         // 0 is none.
  uint32_t per_outer_turn = 0;  // One more term, for the counter of the loop around the innermost.
};

enum class Container : uint8_t { plain, array, array_in_struct, array_of_structs, grid };

struct Variable {
  uint32_t type = 0;
  Container container = Container::plain;
  uint32_t length = 1;
  std::optional<uint32_t> owner;           // A function; a global has none.
  std::optional<uint32_t> initial;         // The initializer fills matrix i with this plus i.
  Source length_source = Source::literal;  // If it is derived, GLSL lets no statement take the variable as a whole.
  uint32_t columns = 1;                    // Of a grid, which is an array of rows.
};

// One matrix of a variable.
struct Place {
  uint32_t variable = 0;
  Scalar index;
  Scalar row;  // Of a grid.
};

enum class Operator : uint8_t {
  read,   // The value at `place`.
  alias,  // `place` itself, or all of its variable: an argument or the other side of a swap or a copy.
  fill,   // `scalar` in every element.
  add,
  subtract,
  multiply,
  divide,  // Integers by a fill of `scalar`, and floats by one of minus that, which must be 1.
  negate,
  scale,    // By `scalar`.
  mul_add,  // Of the program's entry number `entry`.
  convert,  // To another component type, another use, or both.
};

struct Expression {
  Operator op = Operator::fill;
  uint32_t type = 0;
  Place place;
  Scalar scalar;
  uint32_t entry = 0;
  std::vector<Expression> operands;
};

// Where a matrix lies, in bytes.
struct Access {
  Layout layout = Layout::row_major;
  Scalar offset;
  Scalar stride;
};

// An array in shared memory with room for some matrices of one type, and registers for one more.
struct Tile {
  uint32_t type = 0;
  uint32_t unit = 0;          // The bytes that an invocation copies at once.
  bool packed = false;        // A unit is made of uints, not of components.
  bool by_workgroup = false;  // The whole workgroup shares each copy. Otherwise each subgroup makes its own.
  uint32_t slots = 1;
  uint32_t padding = 0;  // Bytes after each line.
  Source length_source = Source::literal;
};

// A copy moves only so many lines, and so many bytes of each. Beyond them it reads zeros, and writes nothing.
struct Guard {
  Scalar lines;
  Scalar bytes;
};

enum class Action : uint8_t {
  assign,       // target = operand
  load,         // target = input at `access`
  store,        // output at `access` = operand
  swap,         // target <-> operand
  copy,         // All of the target's variable = all of the operand's.
  exchange,     // The operand goes through shared memory at `access` into the target, which may have another use.
  components,   // target[i] = operand[i] for each of an invocation's components
  reduce,       // target = operand reduced
  transpose,    // target = operand transposed
  per_element,  // target = operand + (3·row + column + scalar) % 5, plus a second operand if there is one
  call,         // target = function(operands)
  branch,       // if (scalar != 0) blocks[0] else blocks[1]
  choose,       // switch (scalar), where the last block is the default
  loop,         // blocks[0], `scalar` times
  leave,        // if (scalar == 0) break
  skip,         // if (scalar == 0) continue
  finish,       // if (scalar == 0) return, with the operand unless this is main
  // These use slot number `scalar` of `tile`, in the layout of `access`. From `stage` on, invocations copy units.
  take,     // target = slot
  put,      // slot = operand
  stage,    // slot = input at `access`
  fetch,    // registers = input at `access`
  commit,   // slot = registers
  drain,    // output at `access` = slot
  barrier,  // Of the subgroup.
};

// What varies within one action.
enum class Option : uint8_t {
  none,
  unrolled,       // loop
  not_unrolled,   // loop
  tested_last,    // loop: do-while
  falls_through,  // choose
  adds,           // components: += in place of =
  from_next,      // exchange: each subgroup reads what the next one wrote
  maximum,        // reduce, which otherwise sums
  indexed,        // stage, fetch and drain: a table in a buffer gathers or scatters the lines
  workgroup,      // barrier
  // Of components. If the operand is a fill, these write its scalar.
  literal_indices,  // The first few have them.
  fresh,            // They go into a new matrix, which is never written whole.
  fresh_literals,   // Both of those.
  in_vectors,
  through_shared,
  // Of load and store, which may then have a guard.
  tensor,
  decoded,  // A tensor load with a decode function.
};

inline bool is_tensor(Option option) { return option >= Option::tensor; }

// The values are SPIR-V's.
enum class Reduction : uint8_t { row = 1, column = 2, whole = 3, two_by_two = 4 };

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  Action action = Action::assign;
  Option option = Option::none;
  Place target;
  std::vector<Expression> operands;
  Scalar scalar;
  Access access;
  bool transposes = false;  // exchange: the load has the other layout.
  Reduction reduction = Reduction::row;
  uint32_t function = 0;
  std::vector<Block> blocks;
  uint32_t tile = 0;
  std::optional<Guard> guard;
};

struct Function {
  std::vector<uint32_t> parameters;  // Variables.
  bool first_is_inout = false;       // Only one may be, since the order of copying back is undefined.
  Block body;
  std::optional<Expression> result;  // main has none.
};

struct Type {
  MatrixType matrix;
  uint32_t pointee_words = 0;  // Loads and stores go through arrays of so many uints; with 0, of the component type.
  Source length_source = Source::literal;  // Of the shared array that it is exchanged through.
};

struct Program {
  uint32_t subgroups = 1;
  std::vector<Type> types;
  std::vector<Entry> entries;
  std::vector<Variable> variables;
  std::vector<Function> functions;  // A function calls only later ones.
  std::vector<Tile> tiles;
  bool specializes_workgroup = false;
  Recipe recipe;
  bool flexible = false;  // Its shapes are multiples of granules.
  Respelling respelling;

  // At workgroup scope, `subgroups` is 1, and the workgroup does all that a subgroup would.
  [[nodiscard]] Scope scope() const { return entries.empty() ? Scope::subgroup : entries.front().scope; }
};

inline constexpr uint32_t main_function = 0;

inline bool has_target(Action action) {
  return (action != Action::store && action <= Action::call) || action == Action::take;
}
inline bool has_tile(Action action) { return action >= Action::take && action <= Action::drain; }
inline bool copies_units(Action action) { return action >= Action::stage && action <= Action::drain; }
inline bool reads_input(Action action) {
  return action == Action::load || action == Action::stage || action == Action::fetch;
}
inline bool has_access(Action action) {
  return reads_input(action) || action == Action::store || action == Action::exchange || action == Action::drain;
}

inline Expression read_of(uint32_t type, const Place& place) {
  return {.op = Operator::read, .type = type, .place = place};
}
inline Expression filled(uint32_t type, Scalar value) { return {.op = Operator::fill, .type = type, .scalar = value}; }

}  // namespace coopcheck::generator
