#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "reference/driver/engine/machine.hpp"
#include "reference/driver/engine/module.hpp"

namespace coopcheck::driver {

// What compile() was asked for.
struct Request {
  const Capabilities& profile;
  FeatureSet enabled;
  const Behaviour& behaviour;
  const Specialization& specialization;
  const StageOptions& options;
};

// What the decoder knows of an id.
struct Value {
  const Type* type = nullptr;
  Slot slot = 0;
  bool constant = false;
  // Of a pointer:
  std::optional<Cell> fixed;      // Its value, if that is known now. Then it has no slot.
  const Type* pointee = nullptr;  // With the strides that the way to it implies.
  Index last_index;               // Its place in an array of known length; `stride` is 0 if there is none.
  bool is_coherent = true;        // By the decorations of GLSL's memory model. One of unknown origin may be.
  bool is_relaxed = false;
};

// What the decoder knows of a function that is called.
struct Callee {
  uint32_t id = 0;
  const Source* tangled = nullptr;  // An instruction in it that involves other invocations.
  std::set<uint32_t> calls;         // By number.
  bool is_callback = false;
};

// The state of decoding, and the tools that the files of instructions share.
struct Decoder {
  Decoder(const Module& spirv, const Request& asked, Program& output)
      : module(spirv), request(asked), program(output), values(spirv.bound) {}

  const Module& module;
  const Request& request;
  Program& program;
  std::vector<Value> values;
  std::vector<Callee> callees;  // Numbered like Program::functions.
  uint32_t current_function = 0;
  const Source* current = nullptr;
  bool folding = true;      // Outside functions, instructions run at once on the constants.
  uint32_t loop_depth = 0;  // Of the current instruction within its function.
  std::vector<const Fault*> faults;

  [[nodiscard]] const Value& value(uint32_t id) const;
  [[nodiscard]] const Type& type_of(uint32_t id) const { return *value(id).type; }  // A type's id gives that type.
  [[nodiscard]] const Type& result_type() const { return type_of(current->type_id); }
  [[nodiscard]] Cell constant(uint32_t id) const;
  [[nodiscard]] uint32_t constant32(uint32_t id) const { return static_cast<uint32_t>(constant(id)); }
  Slot slot(uint32_t id);
  // Gives the current instruction's result new slots, or those of another value.
  Slot define();
  void define_as(Slot slot);
  Slot allocate(uint32_t count);
  void require_slots(Slot first, uint32_t count) const;
  // The number of a function, which will be decoded in its turn.
  uint32_t function(uint32_t id);
  uint32_t callback(uint32_t id);

  // The reference lasts until the next instruction is emitted, and slot() may emit one.
  Instruction& emit(Instruction instruction);
  void emit_copy(Slot to, Slot from, uint32_t count);
  void emit_broadcast(Slot to, Slot from, uint32_t count);
  void emit_fill(Slot to, Cell cell, uint32_t count);
  void emit_undefine(Slot to, uint32_t count);
  Slot literal(Cell cell);
  // Emits an instruction that all invocations of the matrix's scope run together. It needs no `run`.
  void emit_together(const Type& matrix, Instruction instruction);
  // If the type is a matrix, emits the check that its whole scope is active, and agrees on the slot if one is given.
  void require_whole_scope(const Type& type, std::optional<Slot> uniform_slot = {});
  void note_tangled();
  void require_feature(Feature feature, std::string_view rule, std::string_view purpose) const;

  [[nodiscard]] Arithmetic arithmetic(const Type& from, const Type& to) const;
  [[nodiscard]] Latitude latitude(const Type& type) const;
  [[nodiscard]] bool tracks_bounds() const { return !folding && request.behaviour.tracking != Tracking::none; }

  void decode(const Source& source);
};

// The handler of emit_copy().
void run_copy(Subgroup& s, const Instruction& i);

// Each of these decodes the current instruction if it is one of its own.
bool decode_composite(Decoder& decoder, const Source& source);
bool decode_memory(Decoder& decoder, const Source& source);
bool decode_synchronization(Decoder& decoder, const Source& source);
bool decode_arithmetic(Decoder& decoder, const Source& source);
bool decode_linear_algebra(Decoder& decoder, const Source& source);
bool decode_extended(Decoder& decoder, const Source& source);
bool decode_subgroup(Decoder& decoder, const Source& source);
bool decode_matrix(Decoder& decoder, const Source& source);
bool decode_matrix_transfer(Decoder& decoder, const Source& source);
bool decode_multiply(Decoder& decoder, const Source& source);
bool decode_tensor_state(Decoder& decoder, const Source& source);
bool decode_tensor_transfer(Decoder& decoder, const Source& source);
bool decode_array_conversion(Decoder& decoder, const Source& source);

// Types, constants and global variables.
void decode_declarations(Decoder& decoder);
// The entry point and all that it calls.
void decode_functions(Decoder& decoder);
void declare_register_variable(Decoder& decoder, const Source& source);
void initialize_register_variable(Decoder& decoder, const Source& source);
void emit_store(Decoder& decoder, uint32_t pointer, Slot from);
// Reinterprets scalars as scalars of another width; the lowest index has the lowest bits.
void emit_repack(Decoder& decoder, Slot to, const Type& to_type, Slot from, const Type& from_type);
struct MemoryOperands {
  uint32_t alignment = 1;
  Reach reach = Reach::none;
};
// `at` moves past them all.
MemoryOperands read_memory_operands(const Decoder& decoder, const Source& source, size_t& at);
Reach reach_of(const Decoder& decoder, uint32_t scope_id);

}  // namespace coopcheck::driver
