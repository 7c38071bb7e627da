#pragma once

#include <set>
#include <string_view>

#include "cases/generated/program.hpp"
#include "framework/model/device/feature.hpp"

namespace coopcheck::generator {

// What the text of a program holds, whether it runs or not. Functions that nothing calls are no part of it.
struct Contents {
  bool well_formed = true;  // Every variable is in scope, every jump fits its place, and aliases match.
  std::set<uint32_t> functions;
  std::set<uint32_t> variables;
  std::set<uint32_t> types;
  std::set<uint32_t> exchanged_types;
  std::set<uint32_t> tiles;
  uint32_t statements = 0;
  uint32_t shared_bytes = 0;
  uint32_t multiplies = 0;  // As a driver sees them once it has inlined and unrolled.
  FeatureSet features;
  // In words, whatever goes beyond plain variables and row-major moves at literal addresses.
  std::set<std::string_view> constructs;

  [[nodiscard]] bool uses_nv2() const;
};

std::string_view words_for(Source source);

Contents contents_of(const Program& program);

}  // namespace coopcheck::generator
