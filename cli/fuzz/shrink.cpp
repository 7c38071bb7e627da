#include "cli/fuzz/shrink.hpp"

#include "cases/generated/edits.hpp"
#include "cases/generated/generate.hpp"

namespace coopcheck::generator {

Shrunk shrink(const Capabilities& device, NamedProgram failing, const StillFails& still_fails) {
  std::set<uint64_t> tried{hash_of(failing.program)};
  for (size_t distance = 0; distance < edit_count(failing.program);) {
    NamedProgram candidate = edited(failing, distance++);
    if (!is_sound(candidate.program, device) || !tried.insert(hash_of(candidate.program)).second) continue;
    const std::optional<bool> fails = still_fails(candidate);
    if (!fails) return {std::move(failing), false};
    if (!*fails) continue;
    failing = std::move(candidate);
    distance = 0;
  }
  return {std::move(failing), true};
}

}  // namespace coopcheck::generator
