#include <map>

#include "framework/shader/rewrite/passes.hpp"

namespace coopcheck::parsed {
namespace {

// A nest is a number from 2 to 15. Below its top bit, each bit is a level: 1 for a loop, and 0 for a branch.
constexpr uint32_t first_nest = 2;
constexpr uint32_t nests = 14;
// Of each opcode. More would cost compile time, and show a compiler nothing new.
constexpr uint32_t most_nested = 2;

void start_block(Builder& builder, uint32_t label) { builder.emit({Op::OpLabel, 0, label}); }

void go_on_at(Builder& builder, uint32_t label) {
  builder.emit(Op::OpBranch, {label});
  start_block(builder, label);
}

// Each of these starts a construct whose body runs once, and gives the instructions that end it.
using Ending = std::vector<Instruction>;

Ending open_branch(Builder& builder, bool as_switch) {
  const uint32_t body = builder.new_id();
  const uint32_t merge = builder.new_id();
  const uint32_t zero = builder.hidden_zero();
  const uint32_t is_zero = as_switch ? 0 : builder.value(Op::OpIEqual, builder.bool_type(), {zero, builder.word(0)});
  builder.emit(Op::OpSelectionMerge, {merge, 0});
  if (as_switch) {
    builder.emit(Op::OpSwitch, {zero, merge, 0, body});
  } else {
    builder.emit(Op::OpBranchConditional, {is_zero, body, merge});
  }
  start_block(builder, body);
  return {{Op::OpBranch, 0, 0, {merge}}, {Op::OpLabel, 0, merge}};
}

Ending open_loop(Builder& builder) {
  const uint32_t header = builder.new_id();
  const uint32_t body = builder.new_id();
  const uint32_t latch = builder.new_id();
  const uint32_t merge = builder.new_id();
  const uint32_t word = builder.word_type();
  const uint32_t counter = builder.local_variable(word);
  builder.emit(Op::OpStore, {counter, builder.hidden_zero()});
  go_on_at(builder, header);
  const uint32_t turn = builder.value(Op::OpLoad, word, {counter});
  const uint32_t goes_on = builder.value(Op::OpULessThan, builder.bool_type(), {turn, builder.word(1)});
  const uint32_t next = builder.value(Op::OpIAdd, word, {turn, builder.word(1)});
  builder.emit(Op::OpLoopMerge, {merge, latch, static_cast<uint32_t>(spv::LoopControlMask::DontUnroll)});
  builder.emit(Op::OpBranchConditional, {goes_on, body, merge});
  start_block(builder, body);
  return {{Op::OpBranch, 0, 0, {latch}},
          {Op::OpLabel, 0, latch},
          {Op::OpStore, 0, 0, {counter, next}},
          {Op::OpBranch, 0, 0, {header}},
          {Op::OpLabel, 0, merge}};
}

// Its result leaves the nest through a variable.
void emit_nested(Builder& builder, const Instruction& x, uint32_t turn) {
  Ending ending;
  for (uint32_t nest = first_nest + (turn % nests); nest > 1; nest /= 2) {
    const Ending inner = nest % 2 == 1 ? open_loop(builder) : open_branch(builder, (turn + nest) % 3 == 0);
    ending.insert(ending.begin(), inner.begin(), inner.end());
  }
  if (x.id == 0) {
    builder.emit(x);
  } else {
    const uint32_t result = builder.local_variable(x.type);
    builder.emit(Op::OpStore, {result, builder.value(x.op, x.type, x.operands)});
    ending.push_back({Op::OpLoad, x.type, x.id, {result}});
  }
  for (const Instruction& each : ending) builder.emit(each);
}

}  // namespace

// glslang leaves the header of a loop empty, so no header is split.
void add_nesting(Builder& builder, uint32_t seed) {
  std::map<Op, uint32_t> seen;
  for (const Instruction& x : builder.old_code()) {
    if (builder.old().is_matrix_operation(x) && seen[x.op] < most_nested) {
      emit_nested(builder, x, seed + static_cast<uint32_t>(x.op) + (seen[x.op]++ * nests / most_nested));
    } else {
      builder.emit(x);
    }
  }
}

}  // namespace coopcheck::parsed
