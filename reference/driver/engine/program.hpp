#pragma once

#include <array>
#include <deque>
#include <glslang/SPIRV/spirv.hpp11>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/model/device/shape.hpp"
#include "reference/driver/engine/engine.hpp"
#include "reference/driver/engine/number.hpp"
#include "reference/driver/engine/style.hpp"

// A decoded module. Every value is flattened into consecutive slots, and a slot has one cell for each lane of a
// subgroup. SPIR-V has no recursion, so each value and each variable keeps its slots for good.
namespace coopcheck::driver {

using Slot = uint32_t;
using Mask = __uint128_t;  // One bit for each lane.
using spv::Op;
using Storage = spv::StorageClass;

enum class Kind : uint8_t { none, scalar, vector, array, structure, pointer, matrix, tensor_layout, tensor_view };

inline constexpr uint32_t most_axes = 5;
using Axes = std::array<uint32_t, most_axes>;

struct Type;
struct Member {
  const Type* type;
  Slot slot;
  uint32_t offset;
  bool is_coherent = false;
  bool is_relaxed = false;
};

// GLSL's own matrices are arrays of vectors here: `matrix` always means a cooperative one.
struct Type {
  Kind kind = Kind::none;
  Component component = Component::u32;  // Of a scalar, or of the scalars in a vector, array or matrix.
  uint32_t bits = 32;                    // Likewise.
  const Type* element = nullptr;         // Also what a pointer points to.
  uint32_t length = 0;  // Elements (0 for a runtime array), an invocation's components, or a tensor's axes.
  std::vector<Member> members;
  uint32_t slots = 0;

  uint32_t bytes = 0;
  uint32_t alignment = 1;
  uint32_t stride = 0;
  Storage storage{};
  bool untyped = false;  // A pointer that leaves the type to each access. It counts in bytes.

  MatrixType matrix;
  // For each subgroup of the scope, each component and each lane: the element (row · columns + column) held there.
  std::vector<uint32_t> elements;

  spv::TensorClampMode clamp{};
  bool has_dimensions = false;
  Axes permutation{};
};

// Marks an entry of Type::elements that is filled like any other, but never read.
inline constexpr uint32_t padding_bit = 1U << 31U;

// A pointer is one cell: a slot, a host address, or the number of a region above an offset into it.
inline constexpr uint32_t region_shift = 48;
inline constexpr Cell wild_bit = Cell{1} << 63U;  // An index on the way to it was out of bounds.

inline bool in_registers(Storage storage) {
  return storage == Storage::Function || storage == Storage::Private || storage == Storage::Input;
}

// What an operation on scalars needs to know of its types.
struct Arithmetic {
  Component from{};
  Component to{};
  uint8_t from_bits = 0;
  uint8_t to_bits = 0;
  FloatMode mode;
};

// What the module lets a driver do with an operation's floats.
struct Latitude {
  bool is_relaxed = false;
  bool rearranges = true;
  bool flushes = true;
  bool has_fixed_rounding = false;
};

enum class Memory : uint8_t { shared, buffer };
// How far an access is available or visible, or a barrier orders. A private access has `none`.
enum class Reach : uint8_t { none, non_private, subgroup, workgroup, device };

struct Semantics {
  Reach reach = Reach::none;
  bool acquires = false;
  bool releases = false;
  std::array<bool, 2> orders{};  // By Memory.
};

// An index of an access chain that is known only at run time.
struct Index {
  Slot slot = 0;
  uint32_t bits = 0;
  uint32_t length = 0;  // 0 sets no bound.
  Cell stride = 0;
};

struct Subgroup;
struct Instruction;
struct Fault;
using Team = std::span<Subgroup>;  // The subgroups of one instance of a scope.
using Handler = void (*)(Subgroup&, const Instruction&);
using TeamHandler = void (*)(Team, const Instruction&);

// Each handler says what it makes of the operands.
struct Instruction {
  Handler run = nullptr;
  Slot result = 0;
  Slot a = 0;
  Slot b = 0;
  Slot c = 0;
  uint32_t count = 1;
  std::array<uint8_t, 3> steps{1, 1, 1};  // 0 where a, b or c is one scalar for all `count` results.
  Arithmetic arithmetic;
  Cell literal = 0;
  Storage storage{};
  const Type* type = nullptr;
  std::array<const Type*, 3> operand_types{};
  std::vector<uint32_t> list;
  std::vector<Index> indices;
  TeamHandler together = nullptr;
  const Fault* fault = nullptr;
  Semantics semantics;  // A plain access has only a reach.
  // These three are only for a program that tracks bounds. The handler runs after `run`.
  Handler bound = nullptr;
  Latitude latitude;
  uint32_t function = 0;  // Of GLSL.std.450.

  // Where it came from.
  Op op{};
  uint32_t id = 0;
  uint32_t word = 0;
};

struct Parameter {
  const Type* type;
  Slot slot;
};

struct Function {
  uint32_t entry = 0;
  std::vector<Parameter> parameters;
  Parameter result{};
};

// A variable in memory. Region 0 is what null pointers point to.
struct RegionDeclaration {
  Storage storage{};
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t array_element = 0;
  uint32_t offset = 0;  // In shared memory, as are the next two.
  uint32_t bytes = 0;
  bool zeroed = false;
  bool is_read_only = false;
};

struct BuiltInVariable {
  spv::BuiltIn name;
  Slot slot;
  uint32_t count;
};

struct Geometry {
  std::array<uint32_t, 3> size{1, 1, 1};
  uint32_t subgroup_size = 0;

  [[nodiscard]] uint32_t invocations() const { return size[0] * size[1] * size[2]; }
  [[nodiscard]] uint32_t subgroups() const { return (invocations() + subgroup_size - 1) / subgroup_size; }
};

// Instruction 0 halts, and every invocation starts at instruction 1.
struct Program {
  Style style;
  Geometry geometry;
  std::deque<Type> types;
  std::deque<Function> functions;
  std::vector<Instruction> code;
  uint32_t slots = 0;
  std::vector<Cell> constants;  // The first slots, with one cell for all lanes.
  std::vector<Mask> undefined_constants;
  std::vector<BuiltInVariable> built_ins;
  std::vector<RegionDeclaration> regions{1};
  uint32_t shared_bytes = 0;
  uint32_t shared_grain = 8;  // No access to shared memory is smaller.
  uint32_t buffer_grain = 8;  // No store to a buffer is smaller.
  bool has_buffer_atomics = false;
  // The furthest that any barrier or atomic does this for the non-private accesses of buffers.
  Reach makes_available = Reach::none;
  Reach makes_visible = Reach::none;
  std::optional<std::vector<std::string_view>> surveyed;  // In a survey, the faults that would have been planted.
  bool robust_matrices = false;
  Behaviour behaviour;
  bool faulty = false;  // A fault was planted in it.
};

std::string name_of(Op op);
// "OpIAdd %12 at word 345".
std::string describe(Op op, uint32_t id, uint32_t word);

}  // namespace coopcheck::driver
