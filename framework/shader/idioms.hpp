#pragma once

#include <array>
#include <set>

#include "framework/shader/spirv_tools.hpp"

namespace coopcheck {

// One fact about how a module makes, feeds, nests or takes apart its matrices. docs/score.md defines the kinds.
struct Idiom {
  enum class Kind : uint8_t { flow, nesting, operand, component };
  static constexpr std::array<std::string_view, 4> kind_names{"flow", "nesting", "operand", "component"};

  Kind kind{};
  std::string words;

  auto operator<=>(const Idiom&) const = default;
};

// Throws SuiteError if the module is too damaged to tell.
std::set<Idiom> idioms_of(const Spirv& module);

}  // namespace coopcheck
