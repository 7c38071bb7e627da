#pragma once

// How doubt follows a value through each kind of instruction. The handlers run after the instruction itself.

#include "reference/driver/engine/machine.hpp"

namespace coopcheck::driver {

// Why something that a doubtful value decides is open.
inline Open cause_of(const Doubt& doubt) { return doubt.open == Open::no ? Open::branch : doubt.open; }

// registers.cpp
void bound_lanewise(Subgroup& s, const Instruction& i);
void bound_relaxed(Subgroup& s, const Instruction& i);
void bound_select(Subgroup& s, const Instruction& i);
void bound_repack(Subgroup& s, const Instruction& i);
void bound_integer_dot(Subgroup& s, const Instruction& i);
void bound_combine(Subgroup& s, const Instruction& i);
void bound_shuffle(Subgroup& s, const Instruction& i);
void bound_vote(Subgroup& s, const Instruction& i);
// vectors.cpp
void bound_vectors(Subgroup& s, const Instruction& i);

// accesses.cpp
void bound_chain(Subgroup& s, const Instruction& i);
void bound_register_load(Subgroup& s, const Instruction& i);
void bound_register_store(Subgroup& s, const Instruction& i);
void bound_load(Subgroup& s, const Instruction& i);
void bound_store(Subgroup& s, const Instruction& i);
// The result holds the old value, and memory the new.
void bound_atomic(Subgroup& s, const Instruction& i, uint32_t lane, Place place, const std::byte* at);
Doubt doubt_at(const Machine& machine, const std::byte* at, Component type);
// Of a value that the lane has just stored.
void note_doubt(const Subgroup& s, uint32_t lane, const std::byte* at, Component type, Doubt doubt, bool is_undefined);

// forks.cpp
void fork(Subgroup& s, Slot condition);
void save_paths(Subgroup& s, uint32_t target, Mask lanes);
void resume_paths(Subgroup& s);
Open cause_of_fork(const Subgroup& s);

}  // namespace coopcheck::driver
