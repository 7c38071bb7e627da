#pragma once

#include <array>
#include <string_view>

#include "framework/model/grid.hpp"

namespace coopcheck {

// The values are SPIR-V's masks.
enum class Reduction : uint8_t { row = 1, column = 2, whole = 3, two_by_two = 4 };
inline constexpr std::array all_reductions{Reduction::row, Reduction::column, Reduction::whole, Reduction::two_by_two};

enum class Combiner : uint8_t { sum, max };

std::string_view name_of(Reduction reduction);
std::string_view name_of(Combiner combiner);

// How many elements of a rows×columns matrix go into one result.
uint32_t group_size(Reduction reduction, uint32_t rows, uint32_t columns);

// A rows×columns matrix in which each element is its group of `source`, combined.
Reals reduced(const Reals& source, Reduction reduction, Combiner combiner, uint32_t rows, uint32_t columns);

}  // namespace coopcheck
