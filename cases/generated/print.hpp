#pragma once

#include <map>
#include <set>
#include <string>

#include "cases/generated/program.hpp"

namespace coopcheck::generator {

// A program as GLSL. It names each matrix type by a macro, such as f16_a_16x16.
struct Listing {
  std::string text;
  // The values that the shader expects from each source, in the order of their members or constant IDs.
  std::map<Source, std::set<uint32_t>> values;
  std::map<uint32_t, uint32_t> constants;  // Those that expressions use, by ID.
};

inline constexpr uint32_t input_binding = 0;
inline constexpr uint32_t output_binding = 1;
inline constexpr uint32_t storage_binding = 2;
inline constexpr uint32_t uniform_binding = 3;
inline constexpr uint32_t table_binding = 4;  // Only for a program with tiles.
inline constexpr uint32_t workgroup_size_id = 511;

Listing print(const Program& program);

}  // namespace coopcheck::generator
