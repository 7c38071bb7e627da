#pragma once

#include "framework/shader/rewrite/builder.hpp"

namespace coopcheck::parsed {

// Emits arithmetic that gives the scalar `id` again, and that a compiler cannot see through. Successive turns end in
// each opcode that suits its type. An `is_small` integer is below 2^31, and a float is finite and not subnormal.
// Returns `id` itself for a type without arithmetic.
uint32_t detour(Builder& builder, uint32_t id, const Instruction& type, bool is_small, uint32_t turn);

}  // namespace coopcheck::parsed
