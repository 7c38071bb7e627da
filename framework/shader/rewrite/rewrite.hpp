#pragma once

#include <array>
#include <set>

#include "framework/model/pipeline.hpp"
#include "framework/shader/spirv_tools.hpp"

// Rewrites of SPIR-V that keep its meaning. They spell glslang's modules as other front ends would, so a case keeps its
// expected values. The case must dispatch only one layer of workgroups, and not depend on the sign of a zero.
namespace coopcheck {

// In the order in which they are applied. Case names depend on what each does, so a change needs a new one.
enum class Rewrite : uint8_t {
  null,         // A zero is OpConstantNull, which also starts each local matrix.
  specialized,  // Other constants are specialization constants, or expressions on them.
  undefined,    // Each other local matrix starts as OpUndef.
  detours,      // Offsets, strides, fill values and components go through selects, clamps and other arithmetic.
  composite,    // A component at a literal index is extracted from a value, or inserted into one.
  nested,       // Matrix operations stand in up to three more loops, branches and switches.
  inlined,      // Calls are, and an early return becomes a jump out of a switch.
  ssa,          // Variables become values and phis.
  spirv1_3,     // Only without NV2, which needs SPIR-V 1.6.
};
inline constexpr std::array all_rewrites{Rewrite::null,    Rewrite::specialized, Rewrite::undefined,
                                         Rewrite::detours, Rewrite::composite,   Rewrite::nested,
                                         Rewrite::inlined, Rewrite::ssa,         Rewrite::spirv1_3};

// A module in which an operand occurs so often has each detour for it.
inline constexpr uint32_t detour_count = 26;

std::string_view name_of(Rewrite rewrite);

struct Respelling {
  std::set<Rewrite> rewrites;
  uint32_t seed = 0;  // Which detour and which nest come first.
};

// Records it in the pipeline, mostly as macros that no shader reads.
void respell(Pipeline& pipeline, const Respelling& respelling);
// After the rewrites that those macros ask for.
Spirv rewritten(Spirv module, const Pipeline& pipeline);

}  // namespace coopcheck
