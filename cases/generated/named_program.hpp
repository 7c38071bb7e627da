#pragma once

#include "cases/generated/print.hpp"
#include "framework/model/family.hpp"

// A program together with all that makes it, which is its name:
//   khr.generated/<entry>/<recipe><seed>[/<edits>]/<hash of the shader>
// An entry and a seed give a few programs, as devices differ. The hash says which of them is meant.
namespace coopcheck::generator {

inline constexpr std::string_view family_name = "khr.generated";

struct NamedProgram {
  Entry entry;
  uint64_t seed = 0;
  std::string edits;
  size_t cursor = 0;  // The index of the last edit. The next is spelled as a distance from it, which is mostly short.
  Program program;
};

// Of its text, its rewrites and its number of subgroups. The subgroup size is left out, since a program means the same
// with any.
uint64_t hash_of(const Program& program);

NamedProgram program_from_seed(const Capabilities& device, const Entry& entry, uint64_t seed,
                               const Recipe& recipe = {});
// After the edit that lies `distance` beyond the cursor, going round. The program may be invalid.
NamedProgram edited(const NamedProgram& named, size_t distance);
// Nothing unless the name gives a program with its hash, and the device can run it.
std::optional<NamedProgram> program_named(const Capabilities& device, std::string_view name);

Case case_of(const Capabilities& device, const NamedProgram& named);

}  // namespace coopcheck::generator
